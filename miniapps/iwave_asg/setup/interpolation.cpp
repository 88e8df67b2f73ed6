#include "miniapps/iwave_asg/setup/interpolation.hpp"

#include <cmath>

#include "miniapps/iwave_asg/kernels/equation.hpp"

namespace ridgepoint::iwave {
namespace {

constexpr double on_node_within = 1e-6;

void fill_axis(PointStencil& stencil, const Grid& grid, int axis, double position, bool staggered) {
  const double at = grid.fractional_index(axis, position) - (staggered ? 0.5 : 0);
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

}  // namespace

PointStencil point_stencil(const Grid& grid, const Point& position, Component component) {
  PointStencil stencil;
  static const Equation equation = acoustics();
  const Index3& staggered = equation.fields[static_cast<int>(component)].staggered;
  for (int axis = 0; axis < 3; ++axis) {
    fill_axis(stencil, grid, axis, position[axis], staggered[axis] == 1);
  }
  return stencil;
}

Index3 nearest_node(const Grid& grid, const Point& position) {
  return {std::llround(grid.fractional_index(0, position[0])),
          std::llround(grid.fractional_index(1, position[1])),
          std::llround(grid.fractional_index(2, position[2]))};
}

}  // namespace ridgepoint::iwave
