#include "miniapps/iwave_asg/output/segy_traces.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include "common/io/files.hpp"
#include "miniapps/iwave_asg/formats/segyio.hpp"

namespace ridgepoint::iwave {
namespace {

// Revision 1 has signed fields, and many readers hold to that.
constexpr double largest_short = std::numeric_limits<std::int16_t>::max();
constexpr double largest_long = std::numeric_limits<std::int32_t>::max();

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

TraceHeader trace_header(const Problem& problem, Component component, Index number,
                         const Point& receiver, bool is_su) {
  const Config& config = problem.config;
  Point source{};  // the centre of an array
  for (const Source& each : config.sources) {
    for (int axis = 0; axis < 3; ++axis)
      source[axis] += each.position[axis] / static_cast<double>(config.sources.size());
  }
  const int across = units_per_metre(
      std::max(largest_coordinate(config.grid, 0), largest_coordinate(config.grid, 1)));
  const int down = units_per_metre(largest_coordinate(config.grid, 2));
  const double dx = receiver[0] - source[0];
  const double dy = receiver[1] - source[1];
  const bool behind = (std::abs(dx) >= std::abs(dy) ? dx : dy) < 0;
  constexpr std::array kind_of_component{14, 13, 12,
                                         11};  // in-line, cross-line, vertical, pressure

  TraceHeader header;
  for (const int field : {SEGY_TR_SEQ_LINE, SEGY_TR_SEQ_FILE, SEGY_TR_NUMBER_ORIG_FIELD})
    header.set(field, number + 1);
  for (const int field : {SEGY_TR_FIELD_RECORD, SEGY_TR_ENERGY_SOURCE_POINT})
    header.set(field, config.shot_number);
  // SU gives those codes meanings of its own, and its programs expect 1, for seismic data.
  header.set(SEGY_TR_TRACE_ID, is_su ? 1 : kind_of_component[static_cast<int>(component)]);
  header.set(SEGY_TR_OFFSET, std::llround(std::hypot(dx, dy)) * (behind ? -1 : 1));
  header.set(SEGY_TR_ELEV_SCALAR, down == 1 ? 1 : -down);
  header.set(SEGY_TR_RECV_GROUP_ELEV, -std::llround(receiver[2] * down));
  header.set(SEGY_TR_SOURCE_DEPTH, std::llround(source[2] * down));
  header.set(SEGY_TR_SOURCE_GROUP_SCALAR, across == 1 ? 1 : -across);
  for (const int axis : {0, 1}) {
    header.set(SEGY_TR_SOURCE_X + 4 * axis, std::llround(source[axis] * across));
    header.set(SEGY_TR_GROUP_X + 4 * axis, std::llround(receiver[axis] * across));
    if (!is_su)
      header.set(SEGY_TR_CDP_X + 4 * axis,
                 std::llround((source[axis] + receiver[axis]) / 2 * across));
  }
  header.set(SEGY_TR_COORD_UNITS, 1);
  header.set(SEGY_TR_SAMPLE_COUNT, problem.time.samples);
  header.set(SEGY_TR_SAMPLE_INTER, microseconds(problem.time));
  return header;
}

bool write_file_headers(segy_file* file, const Problem& problem, Component component) {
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

  std::array<char, SEGY_BINARY_HEADER_SIZE> binary{};
  const auto set = [&](int field, Index value) {
    segy_set_bfield(binary.data(), field, static_cast<std::int32_t>(value));
  };
  const Index traces = problem.config.receivers.count();
  set(SEGY_BIN_TRACES, traces <= std::numeric_limits<std::int16_t>::max() ? traces : 0);
  set(SEGY_BIN_INTERVAL, microseconds(problem.time));
  set(SEGY_BIN_SAMPLES, problem.time.samples);
  set(SEGY_BIN_FORMAT, SEGY_IEEE_FLOAT_4_BYTE);
  set(SEGY_BIN_SORTING_CODE, 1);        // as recorded
  set(SEGY_BIN_MEASUREMENT_SYSTEM, 1);  // metres
  set(SEGY_BIN_SEGY_REVISION, 0x0100);
  set(SEGY_BIN_TRACE_FLAG, 1);  // all of one length
  return segy_write_textheader(file, 0, text.c_str()) == SEGY_OK &&
         segy_write_binheader(file, binary.data()) == SEGY_OK;
}

}  // namespace

void check_trace_formats(const Config& config, const TimeAxis& time) {
  const ReceiverConfig& receivers = config.receivers;
  if (!receivers.formats.contains(FileFormat::segy) && !receivers.formats.contains(FileFormat::su))
    return;
  const double interval = time.sample_interval * 1e6;
  if (std::abs(interval - std::round(interval)) > 1e-6 * interval || interval > largest_short ||
      static_cast<double>(time.samples) > largest_short) {
    throw receivers.where.error(
        "SEG-Y and SU hold up to {0} samples, a whole number of microseconds (up to {0}) "
        "apart; these are {1} samples {2:g} microseconds apart. Set 'sample_interval'",
        largest_short, time.samples, interval);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (largest_coordinate(config.grid, axis) > largest_long / 4) {
      throw receivers.where.error("the grid's {} is too large for SEG-Y and SU headers",
                                  axis_names[axis]);
    }
  }
}

template <class Real>
void write_segy_traces(const std::filesystem::path& file, FileFormat format, const Problem& problem,
                       const Recorder<Real>& recorder) {
  const bool is_su = format == FileFormat::su;
  const Index samples = problem.time.samples;
  const long first_trace = is_su ? 0 : segy_file_headers;
  const int bytes = segy_trsize(SEGY_IEEE_FLOAT_4_BYTE, static_cast<int>(samples));
  const Comm& comm = problem.comm;
  comm.on_root([&] {
    reserve_space(
        file, first_trace + problem.config.receivers.count() * (SEGY_TRACE_HEADER_SIZE + bytes));
  });
  comm.together([&] {
    const OwnedReceivers owned = owned_receivers(problem);
    if (owned.numbers.empty() && !comm.is_root()) return;
    const SegyHandle out = open_segy(partial_name(file), "r+b", SEGY_IEEE_FLOAT_4_BYTE,
                                     !is_su || std::endian::native == std::endian::big);
    bool good = out && (is_su || !comm.is_root() ||
                        write_file_headers(out.get(), problem, recorder.component()));
    std::vector<float> trace(samples);
    for (std::size_t r = 0; r < owned.numbers.size() && good; ++r) {
      const auto number = static_cast<int>(owned.numbers[r]);
      const TraceHeader header =
          trace_header(problem, recorder.component(), number, owned.positions[r], is_su);
      std::copy_n(&recorder.traces()[r * samples], samples, trace.begin());
      segy_from_native(SEGY_IEEE_FLOAT_4_BYTE, samples, trace.data());
      good = segy_write_traceheader(out.get(), number, header.bytes.data(), first_trace, bytes) ==
                 SEGY_OK &&
             segy_writetrace(out.get(), number, trace.data(), first_trace, bytes) == SEGY_OK;
    }
    if (!good || segy_flush(out.get(), false) != SEGY_OK) give_up_writing(file);
  });
  comm.on_root([&] { publish(file); });
}

template void write_segy_traces(const std::filesystem::path&, FileFormat, const Problem&,
                                const Recorder<float>&);
template void write_segy_traces(const std::filesystem::path&, FileFormat, const Problem&,
                                const Recorder<double>&);

}  // namespace ridgepoint::iwave
