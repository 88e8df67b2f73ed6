// The M2L pairs of sparse groups, which are taken one at a time.
#pragma once

#include "miniapps/pvfmm_vlist/kernels/layer.hpp"

namespace ridgepoint::fmm {

/// A multiply-add takes four cycles, so alternate terms go into different sums.
template <class Layer>
RIDGEPOINT_INLINE void add_singles(const Layer& layer, Index group, int t) {
  const std::span<const Term> terms = layer.singles(group, t);
  if (terms.empty()) return;
  constexpr std::size_t ways = Layer::is_scalar_field ? 4 : 1;
  std::array<typename Layer::Lines, ways> sums;
  sums.fill(Layer::zeros());
  sums[0] = layer.target(group, t);
  const auto add = [&](auto& sum, const Term& term) RIDGEPOINT_INLINE_LAMBDA {
    const auto at = layer.operands(term);
    Layer::add(sum, at, 0, 0, Layer::source(at, 0));
  };
  std::size_t n = 0;
  for (; n + ways <= terms.size(); n += ways) {
#pragma GCC unroll 4
    for (std::size_t way = 0; way < ways; ++way) add(sums[way], terms[n + way]);
  }
  for (; n < terms.size(); ++n) add(sums[0], terms[n]);
  for (std::size_t way = 1; way < ways; ++way) sums[0][0] = sums[0][0] + sums[way][0];
  layer.set_target(group, t, sums[0]);
}

}  // namespace ridgepoint::fmm
