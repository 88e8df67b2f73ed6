// No two threads add to one node, because each has a grid of its own. No two lanes do, because each
// has sums of its own for the cell that they are all in. The few particles that leave their cell
// are put aside, and done a pack at a time too.
#include <algorithm>
#include <vector>

#include "common/simd/math.hpp"
#include "common/simd/transpose.hpp"
#include "exercises/deposit/task.hpp"

namespace ridgepoint::exercise {
namespace {

using Pack = simd::Doubles;
using Transposer = simd::Transposer<double>;
using Vector = std::array<Pack, 3>;
constexpr int lanes = Pack::lanes;

/// For the lanes that have no particle.
constexpr Particle blank{};

struct Moves {
  Vector from, to;
  Pack charge;
};

/// `particle(lane)` points to one.
template <class Pick>
RIDGEPOINT_INLINE Moves moves_of(const Deposit& task, Pick particle) {
  const auto [x, y, z, ux, uy, uz, charge, unused] = Transposer::load<8>(
      [&](int lane) RIDGEPOINT_INLINE_LAMBDA { return particle(lane)->offset.data(); });
  const Pack slowing = Pack(1) / sqrt(mul_add(ux, ux, mul_add(uy, uy, mul_add(uz, uz, Pack(1)))));
  return {{x, y, z},
          {mul_add(Pack(task.courant[0]) * ux, slowing, x),
           mul_add(Pack(task.courant[1]) * uy, slowing, y),
           mul_add(Pack(task.courant[2]) * uz, slowing, z)},
          charge};
}

/// A move within the cell touches its twelve edges: four along each axis.
RIDGEPOINT_INLINE void add_to_edges(const Moves& moves, Pack charge, std::array<Pack, 16>& edges) {
  Vector step;
  Vector middle;
  for (int a = 0; a < 3; ++a) {
    step[a] = moves.to[a] - moves.from[a];
    middle[a] = mul_add(Pack(0.5), step[a], moves.from[a]);
  }
#pragma GCC unroll 3
  for (int a = 0; a < 3; ++a) {
    const int b = (a + 1) % 3;
    const int c = (a + 2) % 3;
    const Pack flow = charge * step[a];
    const Pack both = mul_add(middle[b], middle[c], step[b] * step[c] * Pack(1.0 / 12));
    const std::array shares{Pack(1) - middle[b] - middle[c] + both, middle[b] - both,
                            middle[c] - both, both};
    for (int n = 0; n < 4; ++n) edges[4 * a + n] = mul_add(flow, shares[n], edges[4 * a + n]);
  }
}

/// Particles `first` up to `end` share a cell. Those that leave it are added to `leavers`.
void deposit_cell(const Deposit& task, Index first, Index end, double* grid,
                  std::vector<Index>& leavers) {
  std::array<Pack, 16> edges;
  edges.fill(Pack(0));
  for (Index n = first; n < end; n += lanes) {
    const Moves moves = moves_of(task, [&](int lane) RIDGEPOINT_INLINE_LAMBDA {
      simd::prefetch(task.particles.data() + n + lane + 32);
      return n + lane < end ? &task.particles[n + lane] : &blank;
    });
    Pack outside(0);
    for (const Pack& to : moves.to)
      outside = outside + one_if_less(to, Pack(0)) + one_if_less(Pack(1), to);
    add_to_edges(moves, moves.charge * one_if_less(outside, Pack(1)), edges);
    for (unsigned bits = lanes_less(Pack(0), outside); bits != 0; bits &= bits - 1)
      leavers.push_back(n + std::countr_zero(bits));
  }
  std::array<double, 16> sums{};
  Transposer::sum_lanes(edges, sums.data());
#pragma GCC unroll 12
  for (int n = 0; n < 12; ++n) {
    const int a = n / 4;
    const Index node = task.cells[first] + n % 2 * task.strides[(a + 1) % 3] +
                       n / 2 % 2 * task.strides[(a + 2) % 3];
    grid[node * node_width + a] += sums[n];
  }
}

/// The starter's formula, for up to a pack of particles. Only the adding goes lane by lane, and
/// takes a node's four numbers at once.
void deposit_leavers(const Deposit& task, std::span<const Index> leavers, double* grid) {
  const int count = std::min<int>(lanes, std::ssize(leavers));
  const Moves moves = moves_of(task, [&](int lane) RIDGEPOINT_INLINE_LAMBDA {
    return lane < count ? &task.particles[leavers[lane]] : &blank;
  });
  std::array<Vector, 3> mean;
  std::array<Vector, 3> change;
  std::array<Vector, 3> flow;
  Pack shift(0);
  for (int a = 0; a < 3; ++a) {
    const Pack first = -one_if_less(moves.to[a], Pack(0));
    shift = mul_add(first, Pack(static_cast<double>(task.strides[a])), shift);
    for (int n = 0; n < 3; ++n) {
      const auto shape = [&](Pack x) {
        return clamped(Pack(1) - abs(x - (first + Pack(n))), Pack(0), Pack(1));
      };
      change[a][n] = shape(moves.to[a]) - shape(moves.from[a]);
      mean[a][n] = mul_add(Pack(0.5), change[a][n], shape(moves.from[a]));
    }
    flow[a] = {-moves.charge * change[a][0], moves.charge * change[a][2], Pack(0)};
  }
  const auto shifts = integers(shift);
  std::array<double*, lanes> corners{};
  for (int lane = 0; lane < lanes; ++lane)
    corners[lane] = grid + (task.cells[leavers[lane < count ? lane : 0]] + shifts[lane]) * 4;
  for_each_point(box_of({3, 3, 3}), [&](const Index3& at) {
    const auto term = [&](int a, int b, int c) RIDGEPOINT_INLINE_LAMBDA {
      const Pack changes = change[b][at[b]] * change[c][at[c]] * Pack(1.0 / 12);
      return flow[a][at[a]] * mul_add(mean[b][at[b]], mean[c][at[c]], changes);
    };
    const Index node = at[0] * task.strides[0] + at[1] * task.strides[1] + at[2] * task.strides[2];
    Transposer::store<true>(std::array{term(0, 1, 2), term(1, 2, 0), term(2, 0, 1), Pack(0)},
                            [&](int lane) { return corners[lane] + node * node_width; });
  });
}

void deposit_share(const Deposit& task, Index first, Index end, double* grid) {
  std::vector<Index> leavers;
  while (first < end) {
    Index next = first + 1;
    while (next < end && task.cells[next] == task.cells[first]) ++next;
    deposit_cell(task, first, next, grid, leavers);
    first = next;
    // While they are still in the cache.
    while (std::ssize(leavers) >= (first < end ? lanes : 1)) {
      const Index kept = std::max<Index>(std::ssize(leavers) - lanes, 0);
      deposit_leavers(task, std::span(leavers).subspan(kept), grid);
      leavers.resize(kept);
    }
  }
}

}  // namespace

void deposit(const Deposit& task) {
  const Index count = std::ssize(task.particles);
  const Index threads = thread_count();
  const Index numbers = task.nodes * node_width;
  static std::vector<std::vector<double>> grids(threads);  // thread 0 has the task's own
  parallel_tasks("deposit", threads, [&](Index thread) {
    if (thread > 0) grids[thread].assign(numbers, 0.0);
    deposit_share(task, part_begin(count, threads, thread), part_begin(count, threads, thread + 1),
                  thread > 0 ? grids[thread].data() : task.flows);
  });
  parallel_tasks("sum", threads, [&](Index thread) {
    const Index end = part_begin(numbers, threads, thread + 1);
    for (const std::vector<double>& grid : std::span(grids).subspan(1)) {
      for (Index n = part_begin(numbers, threads, thread); n < end; ++n) task.flows[n] += grid[n];
    }
  });
}

}  // namespace ridgepoint::exercise
