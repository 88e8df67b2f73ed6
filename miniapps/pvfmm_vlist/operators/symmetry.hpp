// The mirror symmetry of a box.
//
// Values on a surface are the sum of eight parts, each even or odd in x, in y and in z. The three
// bits of a part's *parity* say which. A part is known from its values on an eighth of the surface,
// and an operator that the reflections leave unchanged never mixes parts. So one n x n matrix
// becomes eight of n/8 x n/8, which take an eighth of the flops.
#pragma once

#include <array>
#include <vector>

#include "common/base/box.hpp"
#include "common/simd/scalar.hpp"

namespace ridgepoint::fmm {

/// The Walsh-Hadamard transform: values[p] becomes the sum over c of (-1)^(bits of c & p)
/// values[c].
inline void by_parity(std::array<double, 8>& values) {
  RIDGEPOINT_UNROLL(3)
  for (int bit = 1; bit < 8; bit *= 2) {
    RIDGEPOINT_UNROLL(8)
    for (int c = 0; c < 8; ++c) {
      if ((c & bit) != 0) continue;
      const double other = values[c + bit];
      values[c + bit] = values[c] - other;
      values[c] += other;
    }
  }
}

class Symmetry {
 public:
  Symmetry(int order, int components);

  /// In the planes that take child 0 to child c: value i becomes sign[i] times value image[i].
  struct Reflection {
    std::vector<int> image;
    std::vector<double> sign;
  };
  [[nodiscard]] const std::array<Reflection, 8>& reflections() const { return reflections_; }

  /// One of the values on the first eighth of the surface, with its mirror images.
  struct Orbit {
    std::array<int, 8> images;
    std::array<double, 8> weights;  ///< their signs, and a factor that keeps the L2 norm
  };
  [[nodiscard]] const std::vector<Orbit>& orbits() const { return orbits_; }

  /// From [point][component] to [parity][orbit]. On a mirror plane, half of the parts are zero.
  void fold(const double* values, double* parts) const;

  /// Adds the values that the parts stand for.
  void unfold(const double* parts, double* values) const;

 private:
  std::array<Reflection, 8> reflections_;
  std::vector<Orbit> orbits_;
};

}  // namespace ridgepoint::fmm
