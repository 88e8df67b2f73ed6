// The launch of a stencil on a GPU.
//
// A team of 256 threads takes a tile of the grid. Neighbouring threads have neighbouring points in
// x, so their loads are coalesced. Each thread then *marches* along the slowest axis, and can keep
// the values of its own column in a RegisterQueue. Its other neighbours were loaded by the same
// team a few points earlier, and come from the cache.
#pragma once

#include "common/parallel/kokkos.hpp"

namespace ridgepoint {

/// The last `length` values of a column. Its indices have to be constants, or it leaves the
/// registers.
template <class T, int length>
struct RegisterQueue {
  std::array<T, length> values{};

  KOKKOS_FORCEINLINE_FUNCTION T operator[](int n) const { return values[n]; }

  KOKKOS_FORCEINLINE_FUNCTION void push(T value) {
    for (int n = 0; n + 1 < length; ++n) values[n] = values[n + 1];
    values[length - 1] = value;
  }
};

/// The shape of a team's tile, for a march along `axis`.
template <int axis>
struct MarchingTile {
  static constexpr int threads = 256;
  static constexpr int width = axis == 2 ? 32 : threads;  ///< threads along x

  /// A longer march fills the queue less often, but makes fewer teams.
  static constexpr int march = axis == 0 ? 4 : axis == 1 ? 16 : 32;
  static constexpr int stride = axis == 0 ? width : 1;  ///< between the points of a march

  static constexpr int x = axis == 0 ? width * march : width;
  static constexpr int y = axis == 1 ? march : threads / width;
  static constexpr int z = axis == 2 ? march : 1;
};

/// Calls `column(first, points)` for marches that cover a box, and waits for them.
template <int axis, class Column>
void parallel_marches(const char* label, const Box& box, const Column& column) {
  using Tile = MarchingTile<axis>;
  using Policy = Kokkos::TeamPolicy<Kokkos::LaunchBounds<Tile::threads>>;
  const auto tiles_in_x = static_cast<int>(divide_up(box.extent(0), Tile::x));
  const auto tiles_in_y = static_cast<int>(divide_up(box.extent(1), Tile::y));
  const auto tiles_in_z = static_cast<int>(divide_up(box.extent(2), Tile::z));
  Kokkos::parallel_for(
      label, Policy(tiles_in_x * tiles_in_y * tiles_in_z, team_size(Tile::threads)),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const int tile = team.league_rank();
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, Tile::threads), [&](int thread) {
          const Index3 first{
              box.lo[0] + Index{tile % tiles_in_x} * Tile::x + thread % Tile::width,
              box.lo[1] + Index{tile / tiles_in_x % tiles_in_y} * Tile::y + thread / Tile::width,
              box.lo[2] + Index{tile / tiles_in_x / tiles_in_y} * Tile::z};
          if (!box.contains(first)) return;
          const Index left = divide_up(box.hi[axis] - first[axis], Tile::stride);
          column(first, left < Tile::march ? static_cast<int>(left) : Tile::march);
        });
      });
  Kokkos::fence();
}

}  // namespace ridgepoint
