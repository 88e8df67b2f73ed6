#include <set>

#include "common/base/text.hpp"
#include "miniapps/iwave_asg/config/readers.hpp"

namespace ridgepoint::iwave {
namespace {

using deck::Node;

constexpr Index most_receivers_in_a_line = 100'000'000;

Point read_position(const Node& node, const Grid& grid) {
  const Point position = node.point();
  for (int axis = 0; axis < 3; ++axis) {
    const double slack = 1e-6 * grid.spacing[axis];
    const double first = grid.origin[axis];
    const double last = grid.far_corner()[axis];
    if (position[axis] < first - slack || position[axis] > last + slack) {
      throw node.error(
          "{} is outside the grid, where {} runs from {:.10g} to {:.10g} m; move it "
          "or enlarge the grid",
          format_point(position), axis_names[axis], first, last);
    }
  }
  return position;
}

Wavelet read_wavelet(const Node& node) {
  const Node ricker = node["ricker"];
  const double frequency = ricker["frequency"].positive();
  return {frequency, ricker.has("delay") ? ricker["delay"].number() : 1.5 / frequency};
}

}  // namespace

Point ReceiverLine::position(Index n) const {
  if (n == 0) return from;
  Point at{};
  for (int axis = 0; axis < 3; ++axis) {
    at[axis] = from[axis] +
               (to[axis] - from[axis]) * static_cast<double>(n) / static_cast<double>(count - 1);
  }
  return at;
}

Index ReceiverConfig::count() const {
  Index total = 0;
  for (const ReceiverLine& line : lines) total += line.count;
  return total;
}

std::vector<Source> read_sources(const Node& list, const Grid& grid) {
  std::vector<Source> sources;
  for (const Node& node : list.items()) {
    sources.push_back({read_position(node["position"], grid), read_wavelet(node["wavelet"]),
                       node["amplitude"].number()});
  }
  return sources;
}

std::vector<Component> read_components(const Node& record) {
  using enum Component;
  std::set<Component> chosen;
  for (const Node& name : record.is_list() ? record.items() : std::vector{record}) {
    chosen.merge(name.choice<std::set<Component>>({{"pressure", {pressure}},
                                                   {"velocity", {vx, vy, vz}},
                                                   {"vx", {vx}},
                                                   {"vy", {vy}},
                                                   {"vz", {vz}}}));
  }
  if (chosen.empty()) throw record.mismatch("at least one of pressure, velocity, vx, vy and vz");
  return {chosen.begin(), chosen.end()};
}

ReceiverConfig read_receivers(const Node& node, const Grid& grid) {
  ReceiverConfig receivers{.components = read_components(node["record"]), .where = node.location()};
  for (const Node& item : node["positions"].items()) {
    const Point position = read_position(item, grid);
    receivers.lines.push_back({position, position, 1});
  }
  for (const Node& line : node["lines"].items()) {
    receivers.lines.push_back({read_position(line["from"], grid), read_position(line["to"], grid),
                               line["count"].integer(1, most_receivers_in_a_line)});
  }
  if (node.has("sample_interval")) receivers.sample_interval = node["sample_interval"].positive();
  return receivers;
}

}  // namespace ridgepoint::iwave
