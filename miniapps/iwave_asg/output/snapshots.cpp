#include "miniapps/iwave_asg/output/snapshots.hpp"

#include <cmath>

#include "common/instrument/region.hpp"
#include "common/io/files.hpp"
#include "common/io/hdf5.hpp"
#include "common/io/xdmf.hpp"

namespace ridgepoint::iwave {
namespace {

std::string snapshot_name(Index step) { return fmt::format("snapshot_{:06}.h5", step); }

std::string index_up_to(const std::filesystem::path& folder, const Problem& problem,
                        Index last_step) {
  const Config& config = problem.config;
  XdmfSeries series{.points = config.grid.points,
                    .origin = config.grid.origin,
                    .spacing = config.grid.spacing,
                    .value_bytes = config.double_precision ? 8 : 4};
  for (const Component component : config.snapshots.components) {
    series.datasets.emplace_back(name_of(component));
  }
  const Index period = snapshot_period(problem);
  for (Index step = period; step <= last_step; step += period) {
    // A restart may have changed the interval.
    if (!std::filesystem::exists(folder / snapshot_name(step))) continue;
    series.frames.push_back({problem.time.time(step), snapshot_name(step)});
  }
  return to_xml(series);
}

}  // namespace

Index snapshot_period(const Problem& problem) {
  if (!problem.config.snapshots.wanted()) return 0;
  const double steps = problem.config.snapshots.interval / problem.time.dt;
  return std::llround(std::clamp(steps, 1.0, most_steps + 1.0));
}

template <class Real>
void write_snapshot(const std::filesystem::path& folder, const Problem& problem,
                    const Wavefield<Real>& w, Index step) {
  const Region region("snapshot");
  const Grid& grid = problem.config.grid;
  hdf5::Writer writer(problem.comm, folder / snapshot_name(step), "iwave_asg snapshot",
                      snapshot_format);
  writer.attribute("time", problem.time.time(step));
  writer.attribute("origin", grid.origin);
  writer.attribute("spacing", grid.spacing);

  const Box mine = intersect(problem.subdomain(), grid.model_box());
  const Index3 first_node = grid.model_box().lo;
  for (const Component component : problem.config.snapshots.components) {
    write_field(writer, name_of(component), unit_of(component),
                FieldPart<Real>{grid.points, mine.relative_to(first_node), w.span(component),
                                problem.subdomain().relative_to(first_node).lo});
  }
  writer.commit();
  problem.comm.on_root(
      [&] { write_text(folder / "snapshots.xdmf", index_up_to(folder, problem, step)); });
}

template void write_snapshot(const std::filesystem::path&, const Problem&, const Wavefield<float>&,
                             Index);
template void write_snapshot(const std::filesystem::path&, const Problem&, const Wavefield<double>&,
                             Index);

}  // namespace ridgepoint::iwave
