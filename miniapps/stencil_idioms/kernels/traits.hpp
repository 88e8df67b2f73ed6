// The vocabulary of an idiom.
//
// An idiom is a struct with `traits` and `update<loop>(at)`, which updates one point, or one
// vector of points, through an accessor:
//
//   at(array, dx, dy, dz)       reads a neighbour
//   at.store(array, value)      writes the point itself
//   at.constant(number)         a coefficient, of the same type as the values
//
// So each formula is written once, and all variants round alike.
#pragma once

#include <Kokkos_Macros.hpp>

#include <array>

#include "common/base/box.hpp"

namespace ridgepoint::idioms {

inline constexpr int most_streams = 32;
inline constexpr int most_arrays = most_streams + 1;

/// Unless an idiom works in place, it reads `now` and writes `next`, which then change places.
enum : int { now, next };

/// How far up the ladder of variants an idiom goes.
enum class Ladder { blocked, simd, time_blocked };

struct Traits {
  const char* name;
  int dimensions = 1;
  int reach = 0;  ///< along each of them
  int flops = 0;  ///< in one step of one point: 1 for an add or a multiply, 2 for a mul_add
  std::array<const char*, 12> arrays{"now", "next"};
  std::array<const char*, 2> loops{"update"};
  bool in_place = false;
  bool indexed = false;  ///< it goes through a random permutation of each row
  Ladder ladder = Ladder::simd;
  Point material{-1, 1};  ///< the range of the arrays that it only reads

  [[nodiscard]] constexpr int named_arrays() const {
    return static_cast<int>(std::ranges::find(arrays, nullptr) - arrays.begin());
  }
  [[nodiscard]] constexpr int loop_count() const { return loops[1] == nullptr ? 1 : 2; }
  [[nodiscard]] constexpr Index3 reaches() const {
    return {reach, dimensions > 1 ? reach : 0, dimensions > 2 ? reach : 0};
  }
};

/// What a loop works on. All arrays lie in one allocation, have one layout, and point at (0, 0, 0)
/// of the rank's box.
template <class Real>
struct Arrays {
  std::array<Real*, most_arrays> data{};
  const std::int32_t* index = nullptr;  ///< a place in the same row
  Index row_pitch = 0;
  Index plane_pitch = 0;
  int streams = 1;
};

/// Does one loop of an idiom on a block.
template <class Real>
using BlockKernel = void (*)(const Arrays<Real>&, const Box&);

}  // namespace ridgepoint::idioms
