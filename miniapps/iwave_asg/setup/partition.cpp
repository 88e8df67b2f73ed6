#include "miniapps/iwave_asg/setup/partition.hpp"

#include <cmath>

#include "common/base/text.hpp"
#include "common/simd/width.hpp"

namespace ridgepoint::iwave {
namespace {

// The cost model. A subdomain costs the product of three lengths: its extents, each lengthened by
// what happens along that axis. All are in points, and were fitted at order 10 on Zen 3.
constexpr double layer_point_cost = 0.35;
constexpr double row_start_cost = 10;
constexpr Point face_cost_by_radius{1.5, 1.05, 1};  // the ghost zone and its message
constexpr double rim_penalty = 2;                   // for a face that cannot have a ghost zone
constexpr double message_cost = 1000;               // in points of the product

Index lanes_of(const Config& config) {
  return simd::native_bytes / (config.double_precision ? 8 : 4);
}

/// The largest rank count below `ranks` that can be used.
int usable_ranks(const Index3& points, int ranks, int radius) {
  double most = 1;
  for (const Index n : points) most *= static_cast<double>(std::max<Index>(n / radius, 1));
  int count = static_cast<int>(std::min<double>(most, ranks));
  while (!choose_parts(points, count, radius)) --count;
  return count;
}

double weighted_length(const Config& config, const Decomposition& cut, int axis, Index part,
                       double face_factor) {
  const Box model = config.grid.model_box();
  const Index begin = cut.edge(axis, part);
  const Index end = cut.edge(axis, part + 1);
  const Index in_layers = end - begin - model.clipped(axis, begin, end).extent(axis);
  const int faces = (part > 0 ? 1 : 0) + (part + 1 < cut.parts[axis] ? 1 : 0);
  return static_cast<double>(round_up(end - begin, axis == 0 ? lanes_of(config) : 1)) +
         (axis == 0 ? row_start_cost : 0) + layer_point_cost * static_cast<double>(in_layers) +
         face_factor * face_cost_by_radius[axis] * config.radius * faces;
}

double cost_of_slowest(const Config& config, const Decomposition& cut) {
  const double factor = ghost_zones_fit(config, cut) ? 1 : rim_penalty;
  double points = 1;
  double messages = 0;
  for (int axis = 0; axis < 3; ++axis) {
    double longest = 0;
    for (Index part = 0; part < cut.parts[axis]; ++part)
      longest = std::max(longest, weighted_length(config, cut, axis, part, factor));
    points *= longest;
    messages += 2 * static_cast<double>(std::min<Index>(cut.parts[axis] - 1, 2));
  }
  return points + message_cost * messages;
}

/// The parts at the ends of an axis have the layers but lack a face, and rows are cut into whole
/// vectors. Subdomains that are too small for ghost zones stay even.
Decomposition balanced(const Config& config, const Index3& parts) {
  const Decomposition even{config.grid.padded_points(), parts};
  Decomposition cut = even;
  cut.unit[0] = lanes_of(config);
  const Box model = config.grid.model_box();
  for (int axis = 0; axis < 3; ++axis) {
    const auto relief = [&](Index layer) {
      return std::lround(layer_point_cost * static_cast<double>(layer) -
                         face_cost_by_radius[axis] * config.radius);
    };
    cut.end_relief[axis] = {relief(model.lo[axis]), relief(cut.points[axis] - model.hi[axis])};
  }
  return ghost_zones_fit(config, cut) ? cut : even;
}

}  // namespace

bool ghost_zones_fit(const Config& config, const Decomposition& decomposition) {
  const Index radius = config.radius;
  if (!config.equation.has_ladder() || decomposition.ranks() == 1 ||
      decomposition.axis_thinner_than(2 * radius))
    return false;
  // Only the pressure's sources are repeated in a ghost zone.
  if (std::ranges::any_of(config.sources, [](const Source& s) { return s.force.has_value(); }))
    return false;
  if (decomposition.smallest()[2] < 4 * radius + 4) return false;  // for the sweep's two halves
  if (decomposition.parts[0] > 1 && decomposition.unit[0] % lanes_of(config) != 0) return false;
  const Box model = config.grid.model_box();
  for (int axis = 0; axis < 3; ++axis) {
    const Index cuts = decomposition.parts[axis] - 1;
    if (cuts > 0 && (decomposition.edge(axis, 1) - radius < model.lo[axis] ||
                     decomposition.edge(axis, cuts) + radius > model.hi[axis]))
      return false;
  }
  return true;
}

double step_cost(const Config& config, const Decomposition& decomposition, int rank,
                 bool has_ghost_zones) {
  const double factor = has_ghost_zones ? 1 : rim_penalty;
  const Index3 place = decomposition.coordinates(rank);
  double points = 1;
  for (int axis = 0; axis < 3; ++axis)
    points *= weighted_length(config, decomposition, axis, place[axis], factor);
  return points;
}

Decomposition partition(const Config& config, int ranks) {
  const Index3 points = config.grid.padded_points();
  const int radius = config.radius;
  if (const auto& asked = config.parallel.decomposition; asked && box_of(*asked).size() == ranks) {
    const Decomposition decomposition{points, *asked};
    if (const auto axis = decomposition.axis_thinner_than(radius)) {
      throw config.parallel.where.error(
          "{} ranks along {} leave subdomains {} points thick, thinner than the halo of {} at "
          "order {}; use at most {} along {}",
          (*asked)[*axis], axis_names[*axis], points[*axis] / (*asked)[*axis], radius, 2 * radius,
          std::max<Index>(points[*axis] / radius, 1), axis_names[*axis]);
    }
    return balanced(config, *asked);
  }
  std::optional<Decomposition> best;
  double least_cost = 0;
  for (const Index3& parts : rank_grids(ranks)) {
    if (Decomposition{points, parts}.axis_thinner_than(radius)) continue;
    const Decomposition cut = balanced(config, parts);
    if (const double cost = cost_of_slowest(config, cut); !best || cost < least_cost) {
      best = cut;
      least_cost = cost;
    }
  }
  if (!best) {
    throw config.grid_where.error(
        "on {} ranks, any decomposition of {} points (layers included) has subdomains thinner than "
        "the halo of {} at order {}; use {}, or a larger grid",
        ranks, format_shape(points), radius, 2 * radius,
        format_count(usable_ranks(points, ranks, radius), "rank"));
  }
  return *best;
}

}  // namespace ridgepoint::iwave
