#include "miniapps/iwave_asg/output/segy_traces.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <map>

#include "common/io/files.hpp"
#include "common/parallel/sparse_exchange.hpp"
#include "miniapps/iwave_asg/formats/segy.hpp"

namespace ridgepoint::iwave {
namespace {

// Revision 1 has signed fields, and many readers hold to that.
constexpr double largest_short = std::numeric_limits<std::int16_t>::max();
constexpr double largest_long = std::numeric_limits<std::int32_t>::max();

constexpr Index bytes_in_a_batch = 32'000'000;

double largest_coordinate(const Grid& grid, int axis) {
  return std::max(std::abs(grid.origin[axis]), std::abs(grid.far_corner()[axis]));
}

/// Headers hold whole numbers: of millimetres if those fit, or else of a coarser unit.
int units_per_metre(double largest) {
  int units = 1000;
  while (units > 1 && largest * units > largest_long) units /= 10;
  return units;
}

Index microseconds(const TimeAxis& time) { return std::llround(time.sample_interval * 1e6); }

segy::TraceHeader trace_header(const Problem& problem, Component component, Index number,
                               const Point& receiver, bool is_su) {
  const Config& config = problem.config;
  Point source{};  // the centre of an array
  for (const Source& each : config.sources) {
    for (int axis = 0; axis < 3; ++axis)
      source[axis] += each.position[axis] / static_cast<double>(config.sources.size());
  }
  const int across = units_per_metre(
      std::max({largest_coordinate(config.grid, 0), largest_coordinate(config.grid, 1),
                std::abs(source[1]), std::abs(receiver[1])}));
  const int down = units_per_metre(largest_coordinate(config.grid, 2));
  const double dx = receiver[0] - source[0];
  const double dy = config.grid.has_axis(1) ? receiver[1] - source[1] : 0;
  const bool behind = (std::abs(dx) >= std::abs(dy) ? dx : dy) < 0;
  constexpr std::array kind_of_component{14, 13, 12,
                                         11};  // in-line, cross-line, vertical, pressure

  segy::TraceHeader header;
  for (const int field : {segy::number_in_line, segy::number_in_file, segy::number_in_record})
    header.set(field, number + 1);
  for (const int field : {segy::field_record, segy::source_point})
    header.set(field, config.shot_number);
  // SU gives those codes meanings of its own, and its programs expect 1, for seismic data.
  header.set(segy::trace_kind, is_su ? 1 : kind_of_component[static_cast<int>(component)]);
  header.set(segy::offset, std::llround(std::hypot(dx, dy)) * (behind ? -1 : 1));
  header.set(segy::elevation_scalar, down == 1 ? 1 : -down);
  header.set(segy::group_elevation, -std::llround(receiver[2] * down));
  header.set(segy::source_depth, std::llround(source[2] * down));
  header.set(segy::coordinate_scalar, across == 1 ? 1 : -across);
  for (const int axis : {0, 1}) {
    header.set(segy::source_x + 4 * axis, std::llround(source[axis] * across));
    header.set(segy::group_x + 4 * axis, std::llround(receiver[axis] * across));
    if (!is_su)
      header.set(segy::cdp_x + 4 * axis,
                 std::llround((source[axis] + receiver[axis]) / 2 * across));
  }
  header.set(segy::coordinate_units, 1);
  header.set(segy::sample_count, problem.time.samples);
  header.set(segy::sample_interval, microseconds(problem.time));
  return header;
}

bool write_file_headers(segy::File& file, const Problem& problem, Component component) {
  std::array<std::string, 40> cards{
      "SYNTHETIC SHOT FROM RIDGEPOINT IWAVE_ASG: 3-D ACOUSTIC FINITE DIFFERENCES",
      fmt::format("SHOT {}, {} IN {}; THE FIRST SAMPLE IS AT T = 0", problem.config.shot_number,
                  name_of(component), unit_of(component)),
      "METRES. Z IS DOWN: SOURCE DEPTH (49) IS Z, RECEIVER ELEVATION (41) IS -Z",
      "SCALARS: BYTE 69 FOR DEPTHS, BYTE 71 FOR X AND Y"};
  cards[38] = "SEG Y REV1";
  cards[39] = "END TEXTUAL HEADER";
  std::string text;
  for (std::size_t n = 0; n < cards.size(); ++n)
    text += fmt::format("C{:2} {:<76.76}", n + 1, cards[n]);

  segy::BinaryHeader binary;
  const Index traces = problem.config.receivers.count();
  binary.set(segy::traces_per_ensemble,
             traces <= std::numeric_limits<std::int16_t>::max() ? traces : 0);
  binary.set(segy::file_sample_interval, microseconds(problem.time));
  binary.set(segy::file_sample_count, problem.time.samples);
  binary.set(segy::sample_format, segy::ieee_float);
  binary.set(segy::sorting_code, 1);        // as recorded
  binary.set(segy::measurement_system, 1);  // metres
  binary.set(segy::revision, 0x0100);
  binary.set(segy::fixed_length_flag, 1);  // all of one length
  return file.write(text, binary);
}

/// Sends the root the traces numbered from `first` up to `end`, and gives them to it by number.
template <class Real>
std::map<Index, std::vector<float>> gather_traces(const Problem& problem,
                                                  const std::vector<Index>& numbers,
                                                  const std::vector<Real>& traces, Index first,
                                                  Index end) {
  const Index samples = problem.time.samples;
  const Index low = std::ranges::lower_bound(numbers, first) - numbers.begin();
  const Index high = std::ranges::lower_bound(numbers, end) - numbers.begin();
  Messages<Index> own_numbers;
  Messages<float> own_values;
  if (high > low) {
    own_numbers[0].assign(numbers.begin() + low, numbers.begin() + high);
    own_values[0].assign(traces.begin() + low * samples, traces.begin() + high * samples);
  }
  const std::vector<Index> all_numbers = joined(sparse_exchange(problem.comm, own_numbers));
  const std::vector<float> values = joined(sparse_exchange(problem.comm, own_values));
  std::map<Index, std::vector<float>> gathered;
  for (auto trace = values.begin(); const Index number : all_numbers) {
    gathered[number].assign(trace, trace + samples);
    trace += samples;
  }
  return gathered;
}

}  // namespace

void check_trace_formats(const Config& config, const TimeAxis& time) {
  const ReceiverConfig& receivers = config.receivers;
  if (!receivers.formats.contains(FileFormat::segy) && !receivers.formats.contains(FileFormat::su))
    return;
  if (!segy::is_available()) throw receivers.where.error("{}", segy::why_unavailable);
  const double interval = time.sample_interval * 1e6;
  if (std::abs(interval - std::round(interval)) > 1e-6 * interval || interval > largest_short ||
      static_cast<double>(time.samples) > largest_short) {
    throw receivers.where.error(
        "a SEG-Y or SU trace holds up to {0} samples, a whole number of microseconds (up to {0}) "
        "apart, but these traces have {1} samples {2:g} microseconds apart; change "
        "'sample_interval'",
        largest_short, time.samples, interval);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (largest_coordinate(config.grid, axis) > largest_long / 4) {
      throw receivers.where.error(
          "the grid's {} coordinates are too large for SEG-Y and SU headers; move grid.origin "
          "closer to zero, or write only HDF5",
          axis_names[axis]);
    }
  }
}

// The root alone writes, a batch of traces at a time. NFS does not keep the writes of several nodes
// to one file apart.
template <class Real>
void write_segy_traces(const std::filesystem::path& file, FileFormat format, const Problem& problem,
                       Component component, const std::vector<Real>& traces) {
  const bool is_su = format == FileFormat::su;
  const long first_trace = is_su ? 0 : segy::file_headers_size;
  const int bytes = static_cast<int>(problem.time.samples * sizeof(float));
  const Comm& comm = problem.comm;
  const PointSet& receivers = problem.config.receivers.points;
  std::unique_ptr<segy::File> out;
  comm.on_root([&] {
    reserve_space(file, first_trace + receivers.count() * (segy::trace_header_size + bytes));
    const bool big_endian = !is_su || std::endian::native == std::endian::big;
    out = segy::open_to_write(partial_name(file), {big_endian, first_trace, bytes});
    if (!out || !(is_su || write_file_headers(*out, problem, component))) give_up_writing(file);
  });
  const std::vector<Index> numbers = owned_receivers(problem).numbers;
  const Index batch = bytes_in_a_batch / (segy::trace_header_size + bytes);
  for (Index first = 0; first < receivers.count(); first += batch) {
    auto gathered = gather_traces(problem, numbers, traces, first, first + batch);
    comm.on_root([&] {
      for (auto& [number, trace] : gathered) {
        const segy::TraceHeader header =
            trace_header(problem, component, number, receivers.at(number), is_su);
        if (!out->write(static_cast<int>(number), header, trace)) give_up_writing(file);
      }
    });
  }
  comm.on_root([&] {
    if (!out->flush()) give_up_writing(file);
    publish(file);
  });
}

template void write_segy_traces(const std::filesystem::path&, FileFormat, const Problem&, Component,
                                const std::vector<float>&);
template void write_segy_traces(const std::filesystem::path&, FileFormat, const Problem&, Component,
                                const std::vector<double>&);

}  // namespace ridgepoint::iwave
