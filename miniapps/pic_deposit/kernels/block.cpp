#include "miniapps/pic_deposit/kernels/block.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "common/simd/bundle.hpp"
#include "common/simd/transpose.hpp"
#include "miniapps/pic_deposit/kernels/boris.hpp"
#include "miniapps/pic_deposit/kernels/kinetic.hpp"
#include "miniapps/pic_deposit/kernels/shape.hpp"

namespace ridgepoint::simd {

/// A division and a root would each keep the divider busy for longer than the rest of the push
/// takes. So the processor's estimate y is corrected by the series of 1 / sqrt(1 - e).
template <class T, int count>
RIDGEPOINT_INLINE Bundle<T, count> inverse_sqrt(const Bundle<T, count>& a) {
  using V = Bundle<T, count>;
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

/// The push is one long chain, so it takes two packs at once. A block's last pair may end in one
/// that is left from the block before, whose results are not used.
template <class T>
using Pair = simd::Bundle<T, 2>;

template <class T>
RIDGEPOINT_INLINE Pair<T> pair_of(const Column<T>& column, int first) {
  return Pair<T>::load(&column.values[first]);
}

template <class T>
RIDGEPOINT_INLINE Vector<Pair<T>> pairs_of(const Vector<Column<T>>& columns, int first) {
  return {pair_of(columns[0], first), pair_of(columns[1], first), pair_of(columns[2], first)};
}

/// The addresses are worked out first, or the slots would be read again after every store.
template <class T>
RIDGEPOINT_INLINE auto records(Particle<T>* particles, const Slot* slots) {
  std::array<T*, lanes<T>> addresses;
#pragma GCC unroll 16
  for (int lane = 0; lane < lanes<T>; ++lane)
    addresses[lane] = reinterpret_cast<T*>(particles + slots[lane]);
  return [=](int lane) RIDGEPOINT_INLINE_LAMBDA { return addresses[lane]; };
}

template <class T>
void take(const Visit<T>& visit, bool binned, Block<T>& block) {
  Moves<T>& moves = block.moves;
  const int count = moves.count;
  const Slot* const slots = block.slots;
  Particle<T>* const particles = visit.particles;
  const Cell* const cells = visit.cells;
  for (int n = 0; n < count; n += lanes<T>) {
    moves.cells[n] = cells[slots[n]];
    const auto members =
        simd::Transposer<T>::template load<particle_members>(records(particles, slots + n));
    for (int axis = 0; axis < 3; ++axis) {
      moves.from[axis].put(n, members[axis]);
      block.momentum[axis].put(n, members[3 + axis]);
    }
    moves.charge.put(n, members[6]);
    block.response.put(n, members[7]);
  }
  for (int n = 0; !binned && n < count; ++n) moves.cells[n] = cells[slots[n]];
}

template <class T>
[[gnu::flatten]] void kick(Block<T>& block) {
  for (int n = 0, count = block.moves.count; n < count; n += 2 * lanes<T>) {
    block.moves.ahead.ask(n, Turn::kick);
    block.moves.ahead.ask(n + lanes<T>, Turn::kick);
    const auto gathered = [&](int c) { return pair_of(block.gathered[c], n); };
    const auto momentum =
        boris(pairs_of(block.momentum, n),
              {gathered(0), gathered(1), gathered(2), gathered(3), gathered(4), gathered(5)},
              pair_of(block.response, n));
    for (int axis = 0; axis < 3; ++axis) momentum[axis].store(&block.momentum[axis].values[n]);
  }
}

template <class T>
[[gnu::flatten]] void move(const Vector<T>& courant, Block<T>& block) {
  Moves<T>& moves = block.moves;
  const Vector<Pair<T>> step{Pair<T>(courant[0]), Pair<T>(courant[1]), Pair<T>(courant[2])};
  for (int n = 0, count = moves.count; n < count; n += 2 * lanes<T>) {
    moves.ahead.ask(n, Turn::move);
    moves.ahead.ask(n + lanes<T>, Turn::move);
    const auto to = moved(pairs_of(moves.from, n), pairs_of(block.momentum, n), step);
    for (int axis = 0; axis < 3; ++axis) to[axis].store(&moves.to[axis].values[n]);
  }
}

/// With offsets from their old home cells. Those that leave them are corrected by the Crossers.
template <class T>
[[gnu::flatten]] void put_back(Particle<T>* particles, const Block<T>& block) {
  const Moves<T>& moves = block.moves;
  const Slot* const slots = block.slots;
  for (int n = 0, count = moves.count; n < count; n += lanes<T>) {
    const Vector<Pack<T>> x = packs_of(moves.to, n);
    const Vector<Pack<T>> u = packs_of(block.momentum, n);
    simd::Transposer<T>::store(std::array{x[0], x[1], x[2], u[0], u[1], u[2], moves.charge.pack(n),
                                          block.response.pack(n)},
                               records(particles, slots + n));
  }
}

/// The few particles that leave their cells. They wait until there are enough to fill some packs.
template <class T>
class Crossers {
 public:
  explicit Crossers(const Visit<T>& visit) : visit_(visit) {}

  /// Takes their charge out of the block.
  void collect(Block<T>& block) {
    Moves<T>& moves = block.moves;
    for (int first = 0; first < moves.count; first += 64) {
      int m = moves_.count;
      for (std::uint64_t bits = leaving(moves, first); bits != 0; bits &= bits - 1, ++m) {
        const int n = first + std::countr_zero(bits);
        slots_[m] = block.slots[n];
        for (int axis = 0; axis < 3; ++axis) {
          moves_.from[axis].values[m] = moves.from[axis].values[n];
          moves_.to[axis].values[m] = moves.to[axis].values[n];
        }
        moves_.charge.values[m] = std::exchange(moves.charge.values[n], 0);
      }
      moves_.count = m;
      if (m > block_capacity - 64) flush();
    }
  }

  /// Deposits them, and gives them their new cells.
  void flush() {
    for (int m = 0; m < moves_.count; ++m) moves_.cells[m] = visit_.cells[slots_[m]];
    deposit_by_nodes<T, true>(visit_, moves_);
    if (visit_.stages.push) rehome();
    moves_.count = 0;
  }

 private:
  /// A bit for each of up to 64 particles.
  static std::uint64_t leaving(const Moves<T>& moves, int first) {
    std::uint64_t bits = 0;
    for (int n = std::min(moves.count, first + 64) - lanes<T>; n >= first; n -= lanes<T>) {
      unsigned outside = 0;
      for (const Column<T>& to : moves.to)
        outside |= lanes_less(to.pack(n), Pack<T>(0)) | lanes_less(Pack<T>(1), to.pack(n));
      bits = bits << unsigned{lanes<T>} | outside;
    }
    return bits;
  }

  void rehome() {
    const int count = moves_.count;
    const Vector<int> pitch{1, static_cast<int>(visit_.lattice.row),
                            static_cast<int>(visit_.lattice.plane)};
    for (int axis = 0; axis < 3; ++axis) {
      Column<T>& to = moves_.to[axis];
      for (int m = 0; m < count; ++m)
        moves_.cells[m] += ((to.values[m] > 1) - (to.values[m] < 0)) * pitch[axis];
      for (int m = 0; m < count; m += lanes<T>) to.put(m, Rehomed(to.pack(m)).offset);
    }
    for (int m = 0; m < count; ++m) {
      visit_.cells[slots_[m]] = moves_.cells[m];
      visit_.particles[slots_[m]].offset = {moves_.to[0].values[m], moves_.to[1].values[m],
                                            moves_.to[2].values[m]};
    }
    std::copy_n(slots_.begin(), count, visit_.movers->slots + visit_.movers->count);
    visit_.movers->count += count;
  }

  const Visit<T>& visit_;
  Moves<T> moves_{};
  std::array<Slot, block_capacity> slots_;
};

/// The length of a block that ends with a cell, because work is done once for each cell of a block.
template <class T>
int whole_cells(const Visit<T>& visit, const Slot* slots) {
  const Cell next = visit.cells[slots[block_capacity]];
  int count = block_capacity;
  while (count > 0 && visit.cells[slots[count - lanes<T>]] == next) count -= lanes<T>;
  return count > 0 ? count : block_capacity;
}

/// Calls `task(block)` for one block after another, with its particles taken.
template <class T, class Task>
void for_each_block(const Visit<T>& visit, const Pipeline<T>& pipeline, const Slot* slots,
                    Index count, Task task) {
  if (slots == nullptr) count = round_up(visit.count, lanes<T>);
  std::array<Slot, block_capacity + slots_of_lookahead> in_order;
  Block<T> block{};
  for (Index first = 0; first < count; first += block.moves.count) {
    for (Slot n = 0; slots == nullptr && n < in_order.size(); ++n)
      in_order[n] = std::min(static_cast<Slot>(first) + n, static_cast<Slot>(visit.count));
    block.slots = slots == nullptr ? in_order.data() : slots + first;
    block.moves.count = static_cast<int>(std::min<Index>(block_capacity, count - first));
    if (pipeline.binned && first + block_capacity < count)
      block.moves.count = whole_cells(visit, block.slots);
    if (pipeline.prefetch) block.moves.ahead = {visit.particles, block.slots + slots_of_lookahead};
    take(visit, pipeline.binned, block);
    task(block);
  }
}

}  // namespace

template <class T>
void run_pipeline(const Visit<T>& visit, const Pipeline<T>& pipeline, const Slot* slots,
                  Index count) {
  Crossers<T> crossers(visit);
  if (visit.stages.push) visit.movers->listed = true;
  for_each_block(visit, pipeline, slots, count, [&](Block<T>& block) {
    if (visit.stages.gather) pipeline.gather(visit, block);
    if (!visit.stages.deposit) return;
    if (visit.stages.push) kick(block);
    if (visit.scheme != Deposit::charge) {
      move(visit.courant, block);
      if (visit.stages.push) put_back(visit.particles, block);
      crossers.collect(block);
    }
    pipeline.deposit(visit, block.moves);
  });
  crossers.flush();
}

template <class T>
double kinetic_sum(const Visit<T>& visit) {
  double total = 0;
  for_each_block<T>(visit, {.prefetch = true}, nullptr, 0, [&](Block<T>& block) {
    const Moves<T>& moves = block.moves;
    gather_by_nodes(visit, block);
    for (int n = 0; n < moves.count; ++n) block.response.values[n] /= 2;
    kick(block);
    const Index count = std::min<Index>(moves.count, visit.count - block.slots[0]);  // no blanks
    std::array<double, block_capacity> terms;
    for (Index n = 0; n < count; ++n) {
      const auto& u = block.momentum;
      terms[n] = kinetic_term<T>({u[0].values[n], u[1].values[n], u[2].values[n]},
                                 moves.charge.values[n], 2.0 * block.response.values[n]);
    }
    total += std::reduce(terms.begin(), terms.begin() + count);
  });
  return total;
}

template void run_pipeline(const Visit<float>&, const Pipeline<float>&, const Slot*, Index);
template void run_pipeline(const Visit<double>&, const Pipeline<double>&, const Slot*, Index);
template double kinetic_sum(const Visit<float>&);
template double kinetic_sum(const Visit<double>&);

}  // namespace ridgepoint::pic
