#include "miniapps/pic_deposit/kernels/block.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "common/simd/transpose.hpp"
#include "miniapps/pic_deposit/kernels/kinetic.hpp"
#include "miniapps/pic_deposit/kernels/passes.hpp"

namespace ridgepoint::simd {

/// A division and a root would each keep the divider busy for longer than the rest of the push
/// takes. So the processor's estimate y is corrected by the series of 1 / sqrt(1 - e).
template <class T, int lanes>
RIDGEPOINT_INLINE Pack<T, lanes> inverse_sqrt(const Pack<T, lanes>& a) {
  using V = Pack<T, lanes>;
  const V y = rough_inverse_sqrt(a);
  const V e = mul_sub(a * y, y, V(1));
  V series(3.0 / 8);
  if constexpr (std::is_same_v<T, double>)
    series = mul_add(mul_add(V(35.0 / 128), e, V(5.0 / 16)), e, series);
  return mul_add(y * e, mul_add(series, e, V(0.5)), y);
}

}  // namespace ridgepoint::simd

namespace ridgepoint::pic {
namespace {

using simd::Pack;

template <class T>
RIDGEPOINT_INLINE auto records(Particle<T>* particles, const Slot* slots) {
  return [=](int lane)
             RIDGEPOINT_INLINE_LAMBDA { return reinterpret_cast<T*>(particles + slots[lane]); };
}

template <class T>
void take(const Visit<T>& visit, bool binned, Block<T>& block) {
  Moves<T>& moves = block.moves;
  for (int n = 0; n < moves.count; n += lanes<T>) {
    const auto members = simd::Transposer<T>::template load<particle_members>(
        records(visit.particles, block.slots + n));
    for (int axis = 0; axis < 3; ++axis) {
      moves.from[axis].put(n, members[axis]);
      block.momentum[axis].put(n, members[3 + axis]);
    }
    moves.charge.put(n, members[6]);
    block.response.put(n, members[7]);
  }
  for (int n = 0; n < moves.count; n += binned ? lanes<T> : 1)
    moves.cells[n] = visit.cells[block.slots[n]];
}

/// The next block is asked for here, where the loads have least to do.
template <class T>
void kick(const Visit<T>& visit, bool prefetch, Block<T>& block) {
  for (int n = 0; n < block.moves.count; n += lanes<T>) {
    for (int lane = 0; prefetch && lane < lanes<T>; ++lane)
      simd::prefetch_far(visit.particles + block.slots[slots_of_lookahead + n + lane]);
    const auto& felt = block.felt;
    const auto momentum = boris(packs_of(block.momentum, n),
                                {felt[0].pack(n), felt[1].pack(n), felt[2].pack(n), felt[3].pack(n),
                                 felt[4].pack(n), felt[5].pack(n)},
                                block.response.pack(n));
    for (int axis = 0; axis < 3; ++axis) block.momentum[axis].put(n, momentum[axis]);
  }
}

template <class T, bool put_back>
void move(const Visit<T>& visit, Block<T>& block) {
  using V = Pack<T>;
  Moves<T>& moves = block.moves;
  const Vector<V> courant{V(visit.courant[0]), V(visit.courant[1]), V(visit.courant[2])};
  block.crossed = {};
  for (int n = 0; n < moves.count; n += lanes<T>) {
    const Vector<V> u = packs_of(block.momentum, n);
    const Vector<V> to = moved(packs_of(moves.from, n), u, courant);
    std::uint64_t crossed = 0;
    for (int axis = 0; axis < 3; ++axis) {
      moves.to[axis].put(n, to[axis]);
      crossed |= lanes_less(to[axis], V(0)) | lanes_less(V(1), to[axis]);
    }
    block.crossed[n / 64] |= crossed << (n % 64);
    if constexpr (put_back) {
      simd::Transposer<T>::store(std::array{to[0], to[1], to[2], u[0], u[1], u[2],
                                            moves.charge.pack(n), block.response.pack(n)},
                                 records(visit.particles, block.slots + n));
    }
  }
}

template <class T>
void deposit_crossers(const Visit<T>& visit, Moves<T>& crossers) {
  for (int n = crossers.count; n % lanes<T> != 0; ++n) {  // the last pack's spare lanes
    for (int axis = 0; axis < 3; ++axis)
      crossers.from[axis].values[n] = crossers.to[axis].values[n] = 0;
    crossers.charge.values[n] = 0;
  }
  deposit_by_nodes<T, true>(visit, crossers);
  crossers.count = 0;
}

template <class T>
void collect_crossers(const Visit<T>& visit, Block<T>& block, Moves<T>& crossers) {
  Moves<T>& moves = block.moves;
  for (int word = 0; word < std::ssize(block.crossed); ++word) {
    for (std::uint64_t bits = block.crossed[word]; bits != 0; bits &= bits - 1) {
      const int n = 64 * word + std::countr_zero(bits);
      const Slot slot = block.slots[n];
      const int m = crossers.count++;
      Vector<T> end;
      for (int axis = 0; axis < 3; ++axis) {
        crossers.from[axis].values[m] = moves.from[axis].values[n];
        crossers.to[axis].values[m] = end[axis] = moves.to[axis].values[n];
      }
      crossers.cells[m] = visit.cells[slot];
      crossers.charge.values[m] = std::exchange(moves.charge.values[n], 0);
      if (visit.stages.push) settle(end, visit.lattice, visit.particles[slot], visit.cells[slot]);
      if (crossers.count == block_capacity / 4) deposit_crossers(visit, crossers);
    }
  }
}

/// Calls `task(block)` for one block after another, with its particles taken.
template <class T, class Task>
void for_each_block(const Visit<T>& visit, bool binned, const Slot* slots, Index count, Task task) {
  if (slots == nullptr) count = round_up(visit.count, lanes<T>);
  std::array<Slot, block_capacity + slots_of_lookahead> in_order;
  Block<T> block;
  for (Index first = 0; first < count; first += block_capacity) {
    for (Slot n = 0; slots == nullptr && n < in_order.size(); ++n)
      in_order[n] = std::min(static_cast<Slot>(first) + n, static_cast<Slot>(visit.count));
    block.slots = slots == nullptr ? in_order.data() : slots + first;
    block.moves.count = static_cast<int>(std::min<Index>(block_capacity, count - first));
    take(visit, binned, block);
    task(block);
  }
}

}  // namespace

template <class T>
void run_pipeline(const Visit<T>& visit, const Pipeline<T>& pipeline, const Slot* slots,
                  Index count) {
  Moves<T> crossers;
  for_each_block(visit, pipeline.binned, slots, count, [&](Block<T>& block) {
    if (visit.stages.gather) pipeline.gather(visit, block);
    if (!visit.stages.deposit) return;
    if (visit.stages.push) {
      kick(visit, pipeline.prefetch, block);
      move<T, true>(visit, block);
    } else {
      move<T, false>(visit, block);
    }
    if (visit.scheme != Deposit::charge) collect_crossers(visit, block, crossers);
    pipeline.deposit(visit, block.moves);
  });
  deposit_crossers(visit, crossers);
}

template <class T>
double kinetic_sum(const Visit<T>& visit) {
  double total = 0;
  for_each_block(visit, false, nullptr, 0, [&](Block<T>& block) {
    const Moves<T>& moves = block.moves;
    gather_by_nodes(visit, block);
    for (int n = 0; n < moves.count; ++n) block.response.values[n] /= 2;
    kick(visit, true, block);
    std::array<double, block_capacity> terms;
    for (int n = 0; n < moves.count; ++n) {
      const auto& u = block.momentum;
      const double square =
          plus_square<double>(0, {u[0].values[n], u[1].values[n], u[2].values[n]});
      const double response = block.slots[n] < visit.count ? 2 * block.response.values[n] : 1;
      terms[n] = square * moves.charge.values[n] / ((1 + std::sqrt(1 + square)) * response);
    }
    total += std::reduce(terms.begin(), terms.begin() + moves.count);
  });
  return total;
}

template double kinetic_sum(const Visit<float>&);
template double kinetic_sum(const Visit<double>&);

template void run_pipeline(const Visit<float>&, const Pipeline<float>&, const Slot*, Index);
template void run_pipeline(const Visit<double>&, const Pipeline<double>&, const Slot*, Index);

}  // namespace ridgepoint::pic
