// Gather and deposit for packs of particles that share their home cell. All lanes then have the
// same nodes: fields are broadcast, and each lane sums its own terms until the cell is done.
#include "common/simd/bundle.hpp"
#include "miniapps/pic_deposit/kernels/cell_moments.hpp"
#include "miniapps/pic_deposit/kernels/factors.hpp"
#include "miniapps/pic_deposit/kernels/gather.hpp"

namespace ridgepoint::pic {
namespace {

/// For the direct deposit and the charge: a cell's terms, a sheet at a time: as many of one
/// component as stay in registers while all the cell's packs go by. Along the flow they are counted
/// by i, and across it by j and k.
template <class Print, class T>
class Sheets {
  using V = simd::Pack<T>;
  static constexpr int across = Print::nodes - Print::first_mean;
  static constexpr int planes = Print::flows * across * across <= 18 ? across : 1;
  static constexpr int terms = Print::flows * across * planes;
  static constexpr int padded = round_up(terms, simd::Transposer<T>::half);

 public:
  RIDGEPOINT_INLINE static void deposit(std::span<const Factors<Print, T>> packs,
                                        const Index3& pitch, T* first) {
#pragma GCC unroll 1
    for (int a = 0; a < (Print::is_charge ? 1 : 3); ++a) {
      const int b = a == 0 ? 1 : 0;
      const int c = a == 2 ? 1 : 2;
      T* const component =
          first + (Print::is_charge ? density_component : a) + Print::first_mean * pitch[b];
#pragma GCC unroll 1
      for (int k = Print::first_mean; k < Print::nodes; k += planes)
        add(sum(packs, {a, b, c}, k), {pitch[a], pitch[b], pitch[c]}, component + k * pitch[c]);
    }
  }

 private:
  RIDGEPOINT_INLINE static std::array<T, padded> sum(std::span<const Factors<Print, T>> packs,
                                                     const Vector<int>& axes, int first_k) {
    std::array<V, padded> lane_sums;
#pragma GCC unroll 24
    for (V& each : lane_sums) each = V(0);
#pragma GCC unroll 1
    for (const auto& pack : packs) {
      const auto& [x, y, z] = std::tie(pack.axes[axes[0]], pack.axes[axes[1]], pack.axes[axes[2]]);
#pragma GCC unroll 9
      for (int line = 0; line < across * planes; ++line) {
        const int j = Print::first_mean + line % across;
        const int k = first_k + line / across;
        const V weight = V::load(y.mean[j].data()) * V::load(z.mean[k].data());
#pragma GCC unroll 5
        for (int i = 0; i < Print::flows; ++i) {
          V& each = lane_sums[line * Print::flows + i];
          each = mul_add(V::load(x.flow[i].data()), weight, each);
        }
      }
    }
    std::array<T, padded> sums;
    simd::Transposer<T>::sum_lanes(lane_sums, sums.data());
    return sums;
  }

  RIDGEPOINT_INLINE static void add(const std::array<T, padded>& sums, const Index3& pitch,
                                    T* first) {
    const T* next = simd::opaque(sums.data());  // loads are cheaper than taking vectors apart
#pragma GCC unroll 9
    for (int line = 0; line < across * planes; ++line) {
      T* const nodes = simd::opaque(first + line % across * pitch[1] + line / across * pitch[2]);
#pragma GCC unroll 5
      for (int i = 0; i < Print::flows; ++i) nodes[i * pitch[0]] += *next++;
    }
  }
};

template <class Print, class T>
void deposit_cells(const Visit<T>& visit, const Moves<T>& moves) {
  const Lattice& lattice = visit.lattice;
  const Index3 pitch{source_width, lattice.row * source_width, lattice.plane * source_width};
  T* const sources = visit.sources + Print::start * lattice.step(1, 1, 1) * source_width;
  std::array<Factors<Print, T>, 64 / lanes<T>> packs;
  for (int n = 0; n < moves.count;) {
    const Cell cell = moves.cells[n];
    std::size_t used = 0;
    for (; n < moves.count && moves.cells[n] == cell && used < packs.size(); n += lanes<T>) {
      moves.ahead.ask(n, Turn::deposit);
      packs[used++].set(moves, n);
    }
    Sheets<Print, T>::deposit({packs.data(), used}, pitch, sources + Index{cell} * source_width);
  }
}

template <int order, class T>
void deposit_moments(const Visit<T>& visit, const Moves<T>& moves) {
  const Lattice& lattice = visit.lattice;
  const Index3 pitch{source_width, lattice.row * source_width, lattice.plane * source_width};
  T* const sources = visit.sources - order / 2 * lattice.step(1, 1, 1) * source_width;
  for (int first = 0, end = 0; first < moves.count; first = end) {
    end = moves.end_of_cell(first, CellMoments<order, T>::most_packs);
    CellMoments<order, T>::deposit(moves, first, end, pitch,
                                   sources + Index{moves.cells[first]} * source_width);
  }
}

/// The forward differences of the fields round a cell, with all components side by side.
template <int order, class T>
class CellDifferences {
  using Node = simd::Wide<T, field_width>;
  using V = simd::Pack<T>;
  static constexpr int nodes = order + 1;

 public:
  RIDGEPOINT_INLINE CellDifferences(const T* first, const Lattice& lattice) {
#pragma GCC unroll 1
    for (int k = 0; k < nodes; ++k) {
      std::array<Node, nodes * nodes> plane;
#pragma GCC unroll 16
      for (int n = 0; n < nodes * nodes; ++n)
        plane[n] = Node::load(first + lattice.step(n % nodes, n / nodes, k) * field_width);
#pragma GCC unroll 4
      for (int n = 0; n < nodes; ++n) take_differences<nodes>(&plane[n * nodes], 1);
#pragma GCC unroll 4
      for (int n = 0; n < nodes; ++n) take_differences<nodes>(&plane[n], nodes);
#pragma GCC unroll 16
      for (int n = 0; n < nodes * nodes; ++n) values_[k * nodes * nodes + n] = plane[n];
    }
#pragma GCC unroll 16
    for (int n = 0; n < nodes * nodes; ++n) take_differences<nodes>(&values_[n], nodes * nodes);
  }

  /// For the pack that starts at `first`.
  RIDGEPOINT_INLINE void gather(Block<T>& block, int first) const {
    const Vector<V> x = packs_of(block.moves.from, first);
    const Vector<std::array<V, order>> on_nodes{difference_weights<order>(x[0]),
                                                difference_weights<order>(x[1]),
                                                difference_weights<order>(x[2])};
    const Vector<std::array<V, order - 1>> between{difference_weights<order - 1>(x[0]),
                                                   difference_weights<order - 1>(x[1]),
                                                   difference_weights<order - 1>(x[2])};
    const T* const values = simd::opaque(reinterpret_cast<const T*>(values_.data()));
#pragma GCC unroll 6
    for (int c = 0; c < field_components; ++c) {
      const auto sum = [&](int axis, auto value) RIDGEPOINT_INLINE_LAMBDA {
        const bool lower = staggered(c, axis);
        V total = value(0);
#pragma GCC unroll 3
        for (int m = 1; m <= order; ++m) {
          if (!lower) total = mul_add(on_nodes[axis][m - 1], value(m), total);
          if (lower && m < order) total = mul_add(between[axis][m - 1], value(m), total);
        }
        return total;
      };
      block.gathered[c].put(first, sum(2, [&](int k) RIDGEPOINT_INLINE_LAMBDA {
                              return sum(1, [&](int j) RIDGEPOINT_INLINE_LAMBDA {
                                return sum(0, [&](int i) RIDGEPOINT_INLINE_LAMBDA {
                                  return V(values[((k * nodes + j) * nodes + i) * field_width + c]);
                                });
                              });
                            }));
    }
  }

 private:
  std::array<Node, nodes * nodes * nodes> values_;
};

template <int order, class T>
void gather_differences(const Visit<T>& visit, Block<T>& block) {
  const Moves<T>& moves = block.moves;
  const Lattice lattice = visit.lattice;
  const T* const fields = visit.fields - order / 2 * lattice.step(1, 1, 1) * field_width;
  for (int n = 0; n < moves.count;) {
    const Cell cell = moves.cells[n];
    const CellDifferences<order, T> differences(fields + Index{cell} * field_width, lattice);
    for (; n < moves.count && moves.cells[n] == cell; n += lanes<T>) {
      moves.ahead.ask(n, Turn::gather);
      differences.gather(block, n);
    }
  }
}

/// At order 1, the differences would cost more than they save.
template <int order, class T>
[[gnu::flatten]] void gather_cells(const Visit<T>& visit, Block<T>& block) {
  const Moves<T>& moves = block.moves;
  const Lattice lattice = visit.lattice;
  const T* const fields = visit.fields;
  for (int n = 0, count = moves.count; n < count; n += lanes<T>) {
    moves.ahead.ask(n, Turn::gather);
    const auto gathered = gather<order>(fields, lattice, moves.cells[n], packs_of(moves.from, n));
    for (int c = 0; c < field_components; ++c) block.gathered[c].put(n, gathered[c]);
  }
}

}  // namespace

template <class T>
void gather_by_cells(const Visit<T>& visit, Block<T>& block) {
  with_order(visit.order, [&]<int order> {
    if constexpr (order == 1) {
      gather_cells<order>(visit, block);
    } else {
      gather_differences<order>(visit, block);
    }
  });
}

template <class T>
void deposit_by_cells(const Visit<T>& visit, const Moves<T>& moves) {
  with_scheme(visit.scheme, visit.order, [&]<Deposit scheme, int order> {
    if constexpr (scheme == Deposit::esirkepov) {
      deposit_moments<order>(visit, moves);
    } else {
      deposit_cells<Footprint<scheme, order, false>>(visit, moves);
    }
  });
}

template void gather_by_cells(const Visit<float>&, Block<float>&);
template void gather_by_cells(const Visit<double>&, Block<double>&);
template void deposit_by_cells(const Visit<float>&, const Moves<float>&);
template void deposit_by_cells(const Visit<double>&, const Moves<double>&);

}  // namespace ridgepoint::pic
