// A borrowed 3-D array with contiguous rows: what halo exchange and I/O need to know of a field.
#pragma once

#include <algorithm>
#include <span>

#include "common/base/box.hpp"
#include "common/parallel/threads.hpp"

namespace ridgepoint {

/// Index (0, 0, 0) is the first point that the rank owns; halos lie below 0 and past the end.
template <class T>
struct GridSpan {
  T* origin = nullptr;
  Index row_pitch = 0;    ///< items from (i, j, k) to (i, j + 1, k)
  Index plane_pitch = 0;  ///< items from (i, j, k) to (i, j, k + 1)

  constexpr T& operator()(Index i, Index j, Index k) const {
    return origin[i + j * row_pitch + k * plane_pitch];
  }
  constexpr T& operator()(const Index3& at) const { return (*this)(at[0], at[1], at[2]); }

  /// Copies `box` into a dense array, x fastest. Both are in the host's memory.
  void pack(const Box& box, std::span<T> dense) const {
    parallel_rows("pack", box, [&](Index j, Index k) {
      const Index3 first{box.lo[0], j, k};
      std::copy_n(&(*this)(first), box.extent(0), &dense[box.offset(first)]);
    });
  }

  void unpack(const Box& box, std::span<const T> dense) const {
    parallel_rows("unpack", box, [&](Index j, Index k) {
      const Index3 first{box.lo[0], j, k};
      std::copy_n(&dense[box.offset(first)], box.extent(0), &(*this)(first));
    });
  }
};

}  // namespace ridgepoint
