#include "common/seismic/source_keys.hpp"

#include <algorithm>

#include "common/base/text.hpp"
#include "common/seismic/signal_file.hpp"

namespace ridgepoint {
namespace {

using deck::Node;

constexpr Index most_points_in_a_spread = 100'000'000;
constexpr Index most_traces = 1'000'000;

Point read_position(const Node& node, const PositionSink& check) {
  check(node.point(), [&] { return node.location().text; });
  return node.point();
}

PointArray read_patch(const Node& node, const PositionSink& check) {
  PointArray patch{read_position(node["from"], check), read_position(node["to"], check)};
  const auto counts = node["count"].is_list() ? node["count"].items() : std::vector<Node>{};
  if (counts.size() != 2 && counts.size() != 3)
    throw node["count"].mismatch("the numbers of points, as [nx, ny] or [nx, ny, nz]");
  for (int axis = 0; axis < 3; ++axis) {
    if (axis < std::ssize(counts))
      patch.counts[axis] = counts[axis].integer(1, most_points_in_a_spread / patch.count());
    if ((patch.counts[axis] == 1) != (patch.from[axis] == patch.to[axis])) {
      throw node.error(
          "the patch has {} in {}, but runs from {:g} to {:g} m; use a count of 1 along "
          "an axis if, and only if, 'from' and 'to' are equal along it",
          format_count(patch.counts[axis], "point"), axis_names[axis], patch.from[axis],
          patch.to[axis]);
    }
  }
  return patch;
}

}  // namespace

deck::Schema point_set_keys(const std::string& key) {
  return {
      {key + ".positions", "m", "",
       "A list of points [x, y, z]. They are numbered first, followed by the points of the lines, "
       "the patches and the file."},
      {key + ".lines", "", "", "A list of lines of evenly spaced points."},
      {key + ".lines[].from", "m", "", "The first point of the line."},
      {key + ".lines[].to", "m", "", "The last point of the line."},
      {key + ".lines[].count", "", "", "The number of points on the line."},
      {key + ".patches", "", "",
       "A list of rectangular grids of points. Within a patch, x varies fastest."},
      {key + ".patches[].from", "m", "", "The first corner of the patch."},
      {key + ".patches[].to", "m", "", "The opposite corner of the patch."},
      {key + ".patches[].count", "", "",
       "The number of points in x and y, and also in z if the corners differ in depth."},
      {key + ".file", "", "",
       "A file of points: a table with columns x, y and z, or a SEG-Y or SU file whose trace "
       "headers give the positions."},
  };
}

PointSet read_point_set(const Node& node, PointRole role, const PositionSink& check) {
  PointSet points;
  for (const Node& item : node["positions"].items())
    points.listed.push_back(read_position(item, check));
  for (const Node& line : node["lines"].items()) {
    points.spreads.push_back({read_position(line["from"], check),
                              read_position(line["to"], check),
                              {line["count"].integer(1, most_points_in_a_spread), 1, 1},
                              true});
  }
  for (const Node& patch : node["patches"].items())
    points.spreads.push_back(read_patch(patch, check));
  if (!node.has("file")) return points;
  const std::filesystem::path file = node["file"].file();
  at_key(node["file"].location(), [&] {
    read_positions(file, role,
                   [&](const Point& position, const std::function<std::string()>& where) {
                     check(position, where);
                     points.from_file.push_back(position);
                   });
  });
  return points;
}

deck::Schema wavelet_keys() {
  return {
      {"sources[].wavelet", "", "",
       "The source's signal in time. It is required: give either ricker or file."},
      {"sources[].wavelet.ricker",
       "",
       "",
       "Selects a Ricker wavelet with a peak value of 1.",
       {"file", "trace", "sample_interval", "delay"}},
      {"sources[].wavelet.ricker.frequency", "Hz", "",
       "The peak frequency of the Ricker wavelet. This key is required."},
      {"sources[].wavelet.ricker.delay", "s", "",
       "The time of the wavelet's peak. The default is 1.5 / frequency."},
      {"sources[].wavelet.file",
       "",
       "",
       "A file that holds the wavelet: SU, SEG-Y, or a table with one column (values) or two "
       "(times and values).",
       {"ricker"}},
      {"sources[].wavelet.trace", "", "",
       "The trace of the file to use, counted from 1. The default is the first."},
      {"sources[].wavelet.sample_interval", "s", "",
       "The time between the file's samples. It overrides the interval recorded in the file."},
      {"sources[].wavelet.delay", "s", "",
       "A delay that is added to the file's sample times. The default is 0."},
  };
}

Wavelet read_wavelet(const Node& node) {
  if (node.one_key_of({"ricker", "file"}) == "ricker") {
    for (const Node& key : node.children) {
      if (key.name != "ricker" && key.given())
        throw key.error("this key can be used only with 'file'");
    }
    const double frequency = node["ricker"]["frequency"].positive();
    const Node delay = node["ricker"]["delay"];
    return Wavelet::ricker(frequency, delay.given() ? delay.number() : 1.5 / frequency);
  }
  const Index trace = node.has("trace") ? node["trace"].integer(1, most_traces) - 1 : 0;
  const std::filesystem::path file = node["file"].file();
  SampledSignal signal = at_key(node["file"].location(), [&] { return read_signal(file, trace); });
  if (node.has("sample_interval")) signal.interval = node["sample_interval"].positive();
  if (!signal.interval)
    throw node.error("'{}' does not give the time between its samples; add 'sample_interval'",
                     file.string());
  return Wavelet::sampled(std::move(signal.values), *signal.interval,
                          signal.start + (node.has("delay") ? node["delay"].number() : 0));
}

std::array<double, 6> read_moment_rate(const Node& node, bool is_elastic) {
  std::array<double, 6> m{};
  if (!node.is_list() || node.items().size() != m.size())
    throw node.mismatch("six numbers, as [xx, yy, zz, yz, xz, xy]");
  std::ranges::transform(node.items(), m.begin(), &Node::number);
  if (!is_elastic && m != std::array<double, 6>{m[0], m[0], m[0]}) {
    throw node.error(
        "the acoustic equation takes only an explosion, [m, m, m, 0, 0, 0]; for any other tensor, "
        "use 'equation: elastic'");
  }
  return m;
}

}  // namespace ridgepoint
