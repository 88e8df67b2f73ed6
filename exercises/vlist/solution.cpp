// Layers go outermost, so that the table's layer and the sources' stay in L2. A line is two
// packs. Four targets stay in registers through all their links, so a source serves four products.
#include <array>

#include "common/simd/pack.hpp"
#include "exercises/vlist/task.hpp"

namespace ridgepoint::exercise {
namespace {

using Pack = simd::Pack<double>;

struct Line {
  Pack re, im;
};

RIDGEPOINT_INLINE Line load(const double* from) {
  return {pinned(Pack::load(from)), pinned(Pack::load(from + lanes))};
}

RIDGEPOINT_INLINE void add_product(Line& sum, const Line& a, const Line& b) {
  sum.re = mul_sub(a.im, b.im, mul_add(a.re, b.re, sum.re));
  sum.im = mul_add(a.im, b.re, mul_add(a.re, b.im, sum.im));
}

/// Targets `first` to `first + 3`. Their eight sums are as many chains of multiply-adds as two
/// pipelines with a latency of four cycles need.
void set_four(const Products& products, Index group, Index layer, int first) {
  std::array<Line, 4> sums;
  sums.fill({Pack(0), Pack(0)});
  for (const Link& link : products.links(group)) {
    const double* const entries = products.entry(link, layer, first, 0);
    const double* const sources = products.source(link, layer, 0);
#pragma GCC unroll 4
    for (int s = 0; s < 8; s += 2) {
      const Line left = load(sources + s * line);
      const Line right = load(sources + (s + 1) * line);
#pragma GCC unroll 2
      for (int t = 0; t < 4; t += 2) {
        // Left on left and right on right are the same offset, and so share an entry.
        const Line straight = load(entries + entry_of(t, s) * line);
        add_product(sums[t], straight, left);
        add_product(sums[t + 1], straight, right);
        add_product(sums[t], load(entries + entry_of(t, s + 1) * line), right);
        add_product(sums[t + 1], load(entries + entry_of(t + 1, s) * line), left);
      }
    }
  }
#pragma GCC unroll 4
  for (int t = 0; t < 4; ++t) {
    sums[t].re.store(products.target(group, layer, first + t));
    sums[t].im.store(products.target(group, layer, first + t) + lanes);
  }
}

/// One group's share of the lines that a layer reads.
void prefetch_share(const Products& products, Index layer, Index group) {
  const auto ask = [](const double* first, Index lines) {
    for (Index n = 0; n < lines * line; n += 8) simd::prefetch_far(first + n);
  };
  for (Index n = group; n < std::ssize(products.source_groups); n += products.groups)
    ask(products.source({products.source_groups[n], 0}, layer, 0), 8);
  for (Index n = group; n < fmm::table_offsets; n += products.groups)
    ask(products.table + (layer * fmm::table_offsets + n) * line, 1);
}

}  // namespace

void multiply(const Products& products) {
  for (Index layer = products.first_layer; layer < products.end_layer; ++layer) {
    for (Index group = 0; group < products.groups; ++group) {
      if (layer + 1 < products.end_layer) prefetch_share(products, layer + 1, group);
      set_four(products, group, layer, 0);
      set_four(products, group, layer, 4);
    }
  }
}

}  // namespace ridgepoint::exercise
