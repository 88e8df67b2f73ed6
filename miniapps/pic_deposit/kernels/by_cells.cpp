// Gather and deposit for packs of particles that share their home cell. All lanes then have the
// same nodes: fields are broadcast, and each lane sums its own terms until the cell is done.
#include "common/simd/transpose.hpp"
#include "miniapps/pic_deposit/kernels/block.hpp"
#include "miniapps/pic_deposit/kernels/cell_terms.hpp"
#include "miniapps/pic_deposit/kernels/gather.hpp"

namespace ridgepoint::pic {
namespace {

template <class Print, class T>
[[gnu::flatten]] void deposit_cells(const Visit<T>& visit, const Moves<T>& moves) {
  using V = simd::Pack<T>;
  constexpr int count = round_up(Print::terms, simd::Transposer<T>::half);
  const Lattice lattice = visit.lattice;
  const auto for_each_term = [&](int first, auto take) {
    int term = 0;
    Print::for_each_term(Print::axes(packs_of(moves.from, first), packs_of(moves.to, first),
                                     moves.charge.pack(first)),
                         [&](int /*component*/, const auto& /*node*/, const V& a, const V& b) {
                           take(term++, a, b);
                         });
  };
  for (int n = 0; n < moves.count;) {
    const Cell cell = moves.cells[n];
    std::array<V, count> lane_sums;
    for (int term = Print::terms; term < count; ++term) lane_sums[term] = V(0);
    for_each_term(n, [&](int term, const V& a, const V& b) { lane_sums[term] = a * b; });
    for (n += lanes<T>; n < moves.count && moves.cells[n] == cell; n += lanes<T>) {
      for_each_term(n, [&](int term, const V& a, const V& b) {
        lane_sums[term] = mul_add(a, b, lane_sums[term]);
      });
    }
    std::array<T, count> sums;
    simd::Transposer<T>::sum_lanes(lane_sums, sums.data());
    CellTerms<Print>::reduce(sums.data(), lattice, cell, visit.sources);
  }
}

template <int order, class T>
[[gnu::flatten]] void gather_cells(const Visit<T>& visit, Block<T>& block) {
  const Moves<T>& moves = block.moves;
  const Lattice lattice = visit.lattice;
  for (int n = 0; n < moves.count; n += lanes<T>) {
    const auto felt = gather<order>(visit.fields, lattice, moves.cells[n], packs_of(moves.from, n));
    for (int c = 0; c < field_components; ++c) block.felt[c].put(n, felt[c]);
  }
}

}  // namespace

template <class T>
void gather_by_cells(const Visit<T>& visit, Block<T>& block) {
  with_order(visit.order, [&]<int order> { gather_cells<order>(visit, block); });
}

template <class T>
void deposit_by_cells(const Visit<T>& visit, const Moves<T>& moves) {
  with_scheme(visit.scheme, visit.order, [&]<Deposit scheme, int order> {
    deposit_cells<Footprint<scheme, order, false>>(visit, moves);
  });
}

template void gather_by_cells(const Visit<float>&, Block<float>&);
template void gather_by_cells(const Visit<double>&, Block<double>&);
template void deposit_by_cells(const Visit<float>&, const Moves<float>&);
template void deposit_by_cells(const Visit<double>&, const Moves<double>&);

}  // namespace ridgepoint::pic
