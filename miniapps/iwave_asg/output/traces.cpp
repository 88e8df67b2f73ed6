#include "miniapps/iwave_asg/output/traces.hpp"

#include <numeric>

#include "common/io/hdf5.hpp"
#include "miniapps/iwave_asg/output/segy_traces.hpp"

namespace ridgepoint::iwave {
namespace {

void write_positions(hdf5::Writer& writer, const std::string& name, Index count,
                     const std::vector<Index>& rows, const std::vector<Point>& positions) {
  std::vector<double> flat;
  for (const Point& position : positions) flat.insert(flat.end(), position.begin(), position.end());
  writer.write(name, {count, 3}, "m", hdf5::select_rows(rows, 3), flat);
}

void write_geometry(hdf5::Writer& writer, const Problem& problem, const OwnedReceivers& owned) {
  const bool root = problem.comm.is_root();
  std::vector<double> times(root ? problem.time.samples : 0);
  for (std::size_t n = 0; n < times.size(); ++n) {
    times[n] = static_cast<double>(n) * problem.time.sample_interval;
  }
  writer.write("time", {problem.time.samples}, "s", hdf5::select_all({std::ssize(times)}), times);
  write_positions(writer, "receivers", problem.config.receivers.count(), owned.numbers,
                  owned.positions);

  const std::vector<Source>& sources = problem.config.sources;
  std::vector<Index> rows(root ? sources.size() : 0);
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<Point> positions(rows.size());
  std::ranges::transform(rows, positions.begin(), [&](Index n) { return sources[n].position; });
  write_positions(writer, "sources", std::ssize(sources), rows, positions);
}

}  // namespace

template <class Real>
void write_traces(const std::filesystem::path& folder, const Problem& problem,
                  const std::vector<Recorder<Real>>& recorders) {
  const Region region("output", Region::Kind::io);
  const OwnedReceivers owned = owned_receivers(problem);
  const Index samples = problem.time.samples;
  hdf5::Writer writer(problem.comm, folder / "traces.h5", "iwave_asg traces", traces_format);
  write_geometry(writer, problem, owned);
  for (const Recorder<Real>& recorder : recorders) {
    const Component component = recorder.component();
    const std::vector<Real> traces = recorder.traces();
    writer.write(name_of(component), {problem.config.receivers.count(), samples},
                 unit_of(component), hdf5::select_rows(owned.numbers, samples), traces);
    const std::string stem =
        component == Component::pressure ? "traces" : std::string("traces_") + name_of(component);
    for (const auto& [format, extension] :
         {std::pair(FileFormat::segy, ".sgy"), {FileFormat::su, ".su"}}) {
      if (problem.config.receivers.formats.contains(format))
        write_segy_traces(folder / (stem + extension), format, problem, component, traces);
    }
  }
  writer.commit();
}

template void write_traces(const std::filesystem::path&, const Problem&,
                           const std::vector<Recorder<float>>&);
template void write_traces(const std::filesystem::path&, const Problem&,
                           const std::vector<Recorder<double>>&);

}  // namespace ridgepoint::iwave
