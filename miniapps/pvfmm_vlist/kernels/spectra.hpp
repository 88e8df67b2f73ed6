// How the V-list's Fourier coefficients lie in memory.
//
// Surface points lie on a lattice, so M2L is a convolution: a Hadamard product of spectra. A *line*
// holds the real parts of `lanes` frequencies, and then their imaginary parts. A *layer* is all the
// lines of the same frequencies, and is what a kernel keeps in the cache.
//
//   a group of siblings   [layer][box][component] lines
//   the kernel's table    [layer][offset][tensor component] lines
#pragma once

#include "common/parallel/device.hpp"
#include "miniapps/pvfmm_vlist/tree/octant.hpp"

namespace ridgepoint::fmm {

/// Of the targets' spectra: enough to fill a GPU.
inline constexpr Index least_numbers_in_a_block = is_gpu_build ? 1 << 25 : 0;

/// A target lies up to three boxes from a source on each axis. The table has zeros where they
/// touch.
inline constexpr int table_offsets = 7 * 7 * 7;

/// A target's place in the table relative to a source, in boxes, is linear in this.
constexpr int table_step(const Index3& boxes) {
  return static_cast<int>(boxes[0] + 7 * boxes[1] + 49 * boxes[2]);
}

/// From child `source` of the colleague in that direction to child `target`.
constexpr int table_offset(int direction, int target, int source) {
  return table_offsets / 2 - 2 * table_step(direction_step(direction)) +
         table_step(child_corner(target)) - table_step(child_corner(source));
}

// The Stokes tensor is symmetric.
constexpr int tensor_components(int components) { return components * (components + 1) / 2; }
constexpr int tensor_component(int a, int b) {
  return a > b ? a * (a + 1) / 2 + b : b * (b + 1) / 2 + a;
}

struct SpectrumLayout {
  int order;
  int grid;  ///< points on each axis, at least 2 order - 1
  int components;
  Index lanes;

  /// The x frequencies that a real signal needs.
  [[nodiscard]] constexpr Index half() const { return grid / 2 + 1; }

  /// Lanes run through the x and y frequencies, and layers first through z.
  [[nodiscard]] constexpr Index layers() const { return divide_up(grid * half(), lanes) * grid; }

  // In numbers.
  [[nodiscard]] constexpr Index line() const { return 2 * lanes; }
  [[nodiscard]] constexpr Index box_pitch() const { return components * line(); }
  [[nodiscard]] constexpr Index layer_pitch() const { return 8 * box_pitch(); }
  [[nodiscard]] constexpr Index offset_pitch() const {
    return tensor_components(components) * line();
  }
  [[nodiscard]] constexpr Index table_pitch() const { return table_offsets * offset_pitch(); }

  /// An odd number of layers, so that one layer of many groups spreads over all cache sets.
  [[nodiscard]] constexpr Index group_pitch() const { return (layers() | 1) * layer_pitch(); }

  /// Calls `visit(n, layer, lane)` for each frequency, where n is its place in FFTW's output.
  template <class Visit>
  void for_each_frequency(Visit visit) const {
    const Index plane = grid * half();
    for (Index first = 0, layer = 0; first < plane; first += lanes) {
      for (Index z = 0; z < grid; ++z, ++layer) {
        for (Index lane = 0; lane < std::min(lanes, plane - first); ++lane)
          visit(z * plane + first + lane, layer, lane);
      }
    }
  }
};

}  // namespace ridgepoint::fmm
