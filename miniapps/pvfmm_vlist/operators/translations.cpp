#include "miniapps/pvfmm_vlist/operators/translations.hpp"

#include <cmath>

#include "miniapps/pvfmm_vlist/kernels/direct.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"
#include "miniapps/pvfmm_vlist/tree/octant.hpp"

namespace ridgepoint::fmm {
namespace {

/// From densities on `sources` to values on the outer surface of a box of width 1.
Matrix to_outer_surface(Quantity quantity, int order, const std::vector<Point>& sources) {
  const std::vector<Point> targets = surface(order, outer_surface);
  const int components = density_components(quantity);
  Matrix matrix(components * std::ssize(sources));
  for (Index column = 0; column < matrix.size; ++column) {
    Point unit{};
    unit[column % components] = 1;
    const Sources one{{&sources[column / components], 1}, unit.data()};
    plain_sum(check_quantity(quantity), targets, {&one, 1}, &matrix(0, column));
  }
  return matrix;
}

/// The weakest modes fit the check points and swing between them. For Stokes they would spoil the
/// result a thousandfold at some orders. The exponents are those that gave the least error.
double singular_value_cut(Quantity quantity, int order) {
  return std::pow(10.0, quantity == Quantity::velocity ? -order : -order - 3);
}

}  // namespace

Translations::Translations(Quantity quantity, int order)
    : inverse_(pseudo_inverse(to_outer_surface(quantity, order, surface(order, inner_surface)),
                              singular_value_cut(quantity, order))),
      to_parent_(to_outer_surface(quantity, order,
                                  surface(order, inner_surface / 2, {-0.25, -0.25, -0.25}))) {
  const std::vector<Index3> lattice = surface_lattice(order);
  const int components = density_components(quantity);
  for (int child = 0; child < 8; ++child) {
    const Index3 flipped = child_corner(child);
    for (Index3 at : lattice) {
      for (int axis = 0; axis < 3; ++axis) {
        if (flipped[axis] == 1) at[axis] = order - 1 - at[axis];
      }
      const Index image = std::ranges::find(lattice, at) - lattice.begin();
      for (int c = 0; c < components; ++c) {
        reflections_[child].image.push_back(image * components + c);
        reflections_[child].sign.push_back(components == 3 && flipped[c] == 1 ? -1 : 1);
      }
    }
  }
}

void Translations::solve(Direction direction, std::span<double> boxes,
                         std::vector<double>& scratch) const {
  const bool up = direction == Direction::up;
  const Index count = std::ssize(boxes) / size();
  scratch.resize(std::max(scratch.size(), boxes.size()));
  multiply(up ? inverse_.first : inverse_.second, Transposed(!up), boxes.data(), count,
           scratch.data());
  multiply(up ? inverse_.second : inverse_.first, Transposed(!up), scratch.data(), count,
           boxes.data());
}

void Translations::translate(Direction direction, std::span<const Move> moves,
                             std::vector<double>& scratch) const {
  if (moves.empty()) return;
  const Index n = size();
  const Index count = std::ssize(moves);
  scratch.resize(std::max<std::size_t>(scratch.size(), 2 * n * count));
  double* const before = scratch.data();
  double* const after = before + n * count;
  for (Index m = 0; m < count; ++m) {
    const auto& [image, sign] = reflections_[moves[m].child];
    for (Index i = 0; i < n; ++i) before[m * n + i] = sign[i] * moves[m].densities[image[i]];
  }
  multiply(to_parent_, Transposed(direction == Direction::down), before, count, after);
  const double width = direction == Direction::up ? 1 : 0.5;  // of the box that gets the values
  for (Index m = 0; m < count; ++m) {
    const auto& [image, sign] = reflections_[moves[m].child];
    for (Index i = 0; i < n; ++i)
      moves[m].check_values[i] += width * sign[i] * after[m * n + image[i]];
  }
}

}  // namespace ridgepoint::fmm
