#include "miniapps/pvfmm_vlist/operators/symmetry.hpp"

#include <cmath>

#include "miniapps/pvfmm_vlist/operators/surface.hpp"
#include "miniapps/pvfmm_vlist/tree/octant.hpp"

namespace ridgepoint::fmm {

Symmetry::Symmetry(int order, int components) {
  const std::vector<Index3> lattice = surface_lattice(order);
  for (int child = 0; child < 8; ++child) {
    const Index3 flipped = child_corner(child);
    for (Index3 at : lattice) {
      for (int axis = 0; axis < 3; ++axis) {
        if (flipped[axis] == 1) at[axis] = order - 1 - at[axis];
      }
      const auto image = static_cast<int>(std::ranges::find(lattice, at) - lattice.begin());
      for (int c = 0; c < components; ++c) {
        reflections_[child].image.push_back(image * components + c);
        reflections_[child].sign.push_back(components == 3 && flipped[c] == 1 ? -1 : 1);
      }
    }
  }
  for (int value = 0; value < std::ssize(lattice) * components; ++value) {
    if (2 * std::ranges::max(lattice[value / components]) >= order) continue;
    Orbit& orbit = orbits_.emplace_back();
    for (int c = 0; c < 8; ++c) orbit.images[c] = reflections_[c].image[value];
    const auto repeats = static_cast<double>(std::ranges::count(orbit.images, value));
    for (int c = 0; c < 8; ++c)
      orbit.weights[c] = reflections_[c].sign[value] / std::sqrt(8 * repeats);
  }
}

void Symmetry::fold(const double* values, double* parts) const {
  for (const Orbit& orbit : orbits_) {
    std::array<double, 8> eight{};
    RIDGEPOINT_UNROLL(8)
    for (int c = 0; c < 8; ++c) eight[c] = orbit.weights[c] * values[orbit.images[c]];
    by_parity(eight);
    RIDGEPOINT_UNROLL(8)
    for (int parity = 0; parity < 8; ++parity) parts[parity * orbits_.size()] = eight[parity];
    ++parts;
  }
}

void Symmetry::unfold(const double* parts, double* values) const {
  for (const Orbit& orbit : orbits_) {
    std::array<double, 8> eight{};
    RIDGEPOINT_UNROLL(8)
    for (int parity = 0; parity < 8; ++parity) eight[parity] = parts[parity * orbits_.size()];
    by_parity(eight);
    RIDGEPOINT_UNROLL(8)
    for (int c = 0; c < 8; ++c) values[orbit.images[c]] += orbit.weights[c] * eight[c];
    ++parts;
  }
}

}  // namespace ridgepoint::fmm
