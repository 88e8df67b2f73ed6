#include "miniapps/iwave_asg/setup/interpolation.hpp"

#include <cmath>

namespace ridgepoint::iwave {
namespace {

constexpr double on_node_within = 1e-6;

void fill_axis(PointStencil& stencil, const Grid& grid, int axis, double position, bool staggered) {
  const double at =
      grid.fractional_index(axis, position) - (staggered && grid.has_axis(axis) ? 0.5 : 0);
  const bool on_node = std::abs(at - std::round(at)) < on_node_within;
  const Index first = on_node ? std::llround(at) : std::llround(std::floor(at)) - sinc_radius + 1;
  const Index end = first + (on_node ? 1 : 2 * sinc_radius);
  const bool mirrored = axis == 2 && grid.free_surface;
  const Index lo = std::max<Index>(first, 0);
  const Index hi = std::min(std::max<Index>(end, 1), grid.padded_points()[axis]);
  stencil.box = stencil.box.with(axis, lo, hi);

  for (Index node = first; node < end; ++node) {
    double weight = on_node ? 1 : windowed_sinc(at - static_cast<double>(node));
    Index target = node;
    if (mirrored && node <= 0) {
      // vz is even about the surface, which lies between its indices -1 and 0. The rest are odd.
      if (staggered && node < 0) target = -1 - node;
      if (!staggered) target = -node;
      if (!staggered) weight = node == 0 ? 0 : -weight;
    }
    if (lo <= target && target < hi) stencil.weights[axis][target - lo] += weight;
  }
}

PointStencil sinc_stencil(const Grid& grid, const Point& position, const Index3& staggered) {
  PointStencil stencil;
  for (int axis = 0; axis < 3; ++axis)
    fill_axis(stencil, grid, axis, position[axis], staggered[axis] == 1);
  return stencil;
}

bool is_near_boundary(const Grid& grid, const VerticalScheme& scheme, const Point& position) {
  constexpr Index sloping = 4;  // nodes by which the floor may differ under a stencil
  const Index3 node = nearest_node(grid, position);
  const Floor floor = scheme.floor_at(node[0], node[1]);
  const Index uneven_top = scheme.sea_floor ? longest_closure : 0;
  return (scheme.top == Top::solid_surface && node[2] <= uneven_top + sinc_radius) ||
         (floor.exists() &&
          std::abs(node[2] - floor.first_solid) <= longest_closure + sinc_radius + sloping);
}

bool is_in_rock(const Grid& grid, const VerticalScheme& scheme, const Point& position,
                Side on_floor) {
  constexpr double on_floor_within = 0.1;  // cells
  const Index3 node = nearest_node(grid, position);
  const double nearest = scheme.floor_at(node[0], node[1]).depth();
  double depth = nearest;
  for (const int axis : {0, 1}) {
    const double offset =
        grid.fractional_index(axis, position[axis]) - static_cast<double>(node[axis]);
    Index3 next = node;
    next[axis] += offset < 0 ? -1 : 1;
    if (const Floor floor = scheme.floor_at(next[0], next[1]); floor.exists())
      depth += std::abs(offset) * (floor.depth() - nearest);
  }
  return grid.fractional_index(2, position[2]) - depth >
         (on_floor == Side::rock ? -on_floor_within : on_floor_within);
}

/// Lagrange's weights for each of the `points` of one column. It takes as many on each side of
/// `depth` as the nearer end allows, but at least four in all.
std::vector<double> weights_in_column(const Column& column, bool on_face, const Box& points,
                                      double depth) {
  const auto [begin, end] = std::pair(points.lo[2], points.hi[2]);
  Index below = begin;
  while (below < end && column.depth(below, on_face) < depth) ++below;
  const Index count = std::min(
      2 * std::clamp<Index>(std::min(below - begin, end - below), 2, sinc_radius), end - begin);
  const Index first = std::clamp(below - count / 2, begin, end - count);
  std::vector<double> depths(count);
  for (Index n = 0; n < count; ++n) depths[n] = column.depth(first + n, on_face);
  std::vector<double> weights(end - begin);
  for (Index n = 0; n < count; ++n) {
    double& weight = weights[first + n - begin] = 1;
    for (Index other = 0; other < count; ++other) {
      if (other != n) weight *= (depth - depths[other]) / (depths[n] - depths[other]);
    }
  }
  return weights;
}

/// Shallow water has few points, but their images in the surface count too: the polynomial is even
/// for faces, and odd for nodes.
std::vector<double> weights_in_shallows(const Column& column, bool on_face, Index count,
                                        double depth) {
  const Index first = on_face ? 0 : 1;
  std::vector<double> weights(count);
  for (Index n = first; n < count; ++n) {
    const double own = column.depth(n, on_face);
    weights[n] = on_face ? 1 : depth / own;
    for (Index m = first; m < count; ++m) {
      const double other = column.depth(m, on_face);
      if (m != n) weights[n] *= (depth * depth - other * other) / (own * own - other * other);
    }
  }
  return weights;
}

}  // namespace

Box stencil_box(const Grid& grid, const VerticalScheme& scheme, const Point& position,
                const Index3& staggered) {
  const Box box = sinc_stencil(grid, position, staggered).box;
  if (!is_near_boundary(grid, scheme, position)) return box;
  const Index k = nearest_node(grid, position)[2];
  return box.with(2, k - stencil_reach[2], k + stencil_reach[2] + 1)
      .clipped(2, 0, grid.padded_points()[2]);
}

PointStencil point_stencil(const Grid& grid, const VerticalScheme& scheme, const Point& position,
                           const Index3& staggered, Side on_floor) {
  PointStencil stencil = sinc_stencil(grid, position, staggered);
  if (!is_near_boundary(grid, scheme, position)) return stencil;
  const Box box = stencil.box = stencil_box(grid, scheme, position, staggered);
  stencil.uneven.resize(box.size());
  const bool on_face = staggered[2] == 1;
  const bool is_shear = on_face && staggered[0] + staggered[1] > 0;
  const bool in_rock = is_in_rock(grid, scheme, position, on_floor);
  for_each_point(box.with(2, 0, 1), [&](Index3 at) {
    const Floor floor = scheme.floor_at(at[0], at[1], staggered);
    const bool in_shallows = floor.is_shallow() && !in_rock && box.lo[2] == 0;
    Box points = box;
    double depth = grid.fractional_index(2, position[2]);
    if (floor.exists() &&
        std::abs(floor.depth() - depth) <= static_cast<double>(stencil_reach[2] + 1)) {
      const Box side = in_rock ? box.clipped(2, floor.first_solid - staggered[2], box.hi[2])
                               : box.clipped(2, 0, floor.first_solid - (is_shear ? 1 : 0));
      // Where a sloping floor passes the position's depth, the stencil follows the floor.
      if (side.extent(2) >= 4 || in_shallows) {
        points = side;
        depth = in_rock ? std::max(depth, floor.depth()) : std::min(depth, floor.depth());
      }
    }
    const Column column(scheme, floor);
    const std::vector<double> weights =
        in_shallows ? weights_in_shallows(column, on_face, points.extent(2), depth)
                    : weights_in_column(column, on_face, points, depth);
    const double across =
        stencil.weights[0][at[0] - box.lo[0]] * stencil.weights[1][at[1] - box.lo[1]];
    const bool top_is_zero = column.top() == Top::fluid_surface && !on_face;
    for (at[2] = std::max<Index>(points.lo[2], top_is_zero ? 1 : 0); at[2] < points.hi[2]; ++at[2])
      stencil.uneven[box.offset(at)] = across * weights[at[2] - points.lo[2]];
    at[2] = floor.first_solid - 1;
    if (is_shear && box.contains(at))
      stencil.uneven[box.offset(at)] = 0;  // nothing shears the floor
  });
  return stencil;
}

Index3 nearest_node(const Grid& grid, const Point& position) {
  return {std::llround(grid.fractional_index(0, position[0])),
          std::llround(grid.fractional_index(1, position[1])),
          std::llround(grid.fractional_index(2, position[2]))};
}

}  // namespace ridgepoint::iwave
