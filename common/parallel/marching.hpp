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

/// How a box is shared out for marches along `axis`, in which a thread has `lanes` points in x.
template <int axis, int lanes = 1>
struct MarchingTiles {
  static constexpr int threads = 256;
  static constexpr int stride = axis == 0 ? threads * lanes : 1;  ///< between the steps of a march
  static constexpr int width = axis == 2 ? 32 : threads;          ///< threads along x

  Box box;  ///< it starts at a whole vector
  int march = 1;
  std::array<int, 3> counts{};

  /// A longer march fills the queue less often, but makes fewer teams, and a GPU needs thousands.
  explicit MarchingTiles(const Box& points)
      : box(points.with(0, points.lo[0] & -Index{lanes}, points.hi[0])) {
    constexpr Index enough_teams = 2048;
    const Index steps = count_tiles();
    march = axis == 0 ? 4 : static_cast<int>(std::clamp<Index>(steps / enough_teams, 4, 64));
    count_tiles();
  }

  [[nodiscard]] constexpr Index3 shape() const {
    Index3 points{Index{width} * lanes, threads / width, 1};
    points[axis] *= march;
    return points;
  }

  /// Where a thread starts, which may be outside the box.
  [[nodiscard]] constexpr Index3 first(int tile, int thread) const {
    return {box.lo[0] + tile % counts[0] * shape()[0] + Index{thread % width} * lanes,
            box.lo[1] + tile / counts[0] % counts[1] * shape()[1] + thread / width,
            box.lo[2] + tile / counts[0] / counts[1] * shape()[2]};
  }

 private:
  Index count_tiles() {
    for (int a = 0; a < 3; ++a) counts[a] = static_cast<int>(divide_up(box.extent(a), shape()[a]));
    return Index{counts[0]} * counts[1] * counts[2];
  }
};

/// Calls `column(first, steps)` for marches that cover a box, and waits for them. `first[0]` is a
/// multiple of `lanes`, so some lanes may lie outside the box. A thread gets so few registers that
/// `resident` teams fit a multiprocessor together; 0 leaves that to the compiler.
template <int axis, int lanes = 1, int resident = 0, class Column>
void parallel_marches(const char* label, const Box& box, const Column& column) {
  using Tiles = MarchingTiles<axis, lanes>;
  using Policy = Kokkos::TeamPolicy<Kokkos::LaunchBounds<Tiles::threads, resident>>;
  if (box.empty()) return;
  const Tiles tiles(box);
  const Policy policy(tiles.counts[0] * tiles.counts[1] * tiles.counts[2],
                      team_size(Tiles::threads));
  Kokkos::parallel_for(
      label, light_weight(policy), KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, Tiles::threads), [&](int thread) {
          const Index3 first = tiles.first(team.league_rank(), thread);
          if (!tiles.box.contains(first)) return;
          const Index left = divide_up(tiles.box.hi[axis] - first[axis], Tiles::stride);
          column(first, left < tiles.march ? static_cast<int>(left) : tiles.march);
        });
      });
  Kokkos::fence();
}

}  // namespace ridgepoint
