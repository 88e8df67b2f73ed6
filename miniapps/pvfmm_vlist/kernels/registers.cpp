// Accumulation in registers, and no work on empty boxes.
//
// A stack loads two lines for each product of four multiply-adds, so it is bound by the load ports.
// Here four targets stay in registers through all their links. A source then serves four products,
// and a table entry up to two, because the entry depends only on the offset between the boxes.
#include "common/simd/width.hpp"
#include "miniapps/pvfmm_vlist/kernels/singles.hpp"
#include "miniapps/pvfmm_vlist/kernels/variant.hpp"

namespace ridgepoint::fmm {
namespace {

/// The sources `s` and `s + 1`, on four targets. Each step takes the eight sums in turn, which just
/// keeps two pipelines with a latency of four cycles full.
template <class Layer, class Line = typename Layer::Line>
RIDGEPOINT_INLINE void add_two_sources(std::array<Line, 4>& sums,
                                       const typename Layer::Operands& at, int s) {
  using Pack = typename Layer::Pack;
  const std::array sources{Layer::source(at, s)[0], Layer::source(at, s + 1)[0]};
#pragma GCC unroll 4
  for (int step = 0; step < 4; ++step) {
    const int part = step % 2;
    const int across = step / 2;  // first left on left and right on right, which share an entry
    Pack entry;
#pragma GCC unroll 4
    for (int t = 0; t < 4; ++t) {
      const int side = (t % 2) ^ across;
      if (across == 1 || side == 0)
        entry = pinned(Pack::load(Layer::entry(at, t, s + side) + part * Pack::lanes));
      const Line sum = part == 0 ? plus_real(sums[t], entry, sources[side])
                                 : plus_imaginary(sums[t], entry, sources[side]);
      sums[t] = {pinned(sum.re), pinned(sum.im)};
    }
  }
}

/// The lower or the upper four boxes of a group, from its links.
template <class Layer>
RIDGEPOINT_INLINE void set_plane(const Layer& layer, Index group, int z) {
  std::array<typename Layer::Line, 4> sums;
  sums.fill(Layer::zeros()[0]);
  for (const Term& link : layer.links(group)) {
    auto at = Layer::seen_from(layer.operands(link), 4 * z);
#pragma GCC unroll 4
    for (int s = 0; s < 8; s += 2) {
      at.entries = simd::opaque(at.entries);
      add_two_sources<Layer>(sums, at, s);
    }
  }
  for (int t = 0; t < 4; ++t) layer.set_target(group, 4 * z + t, {sums[t]});
}

/// By a link's place in the table: those of its 27 offsets at which boxes touch, as bits. They are
/// a tenth of all products, and have zeros for entries.
constexpr auto touching = [] {
  std::array<std::uint32_t, table_offsets> bits{};
  for (int place = 0; place < table_offsets; ++place) {
    const Index3 link{place % 7 - 3, place / 7 % 7 - 3, place / 49 - 3};
    for (int offset = 0; offset < 27; ++offset) {
      const auto near = [&](int axis) {
        const Index boxes = link[axis] + direction_step(offset)[axis];
        return -1 <= boxes && boxes <= 1;
      };
      if (near(0) && near(1) && near(2)) bits[place] |= 1U << offset;
    }
  }
  return bits;
}();

/// The four sources of plane `z` on all eight targets, by offset, so that an entry is loaded once.
template <class Layer, class Line = typename Layer::Line>
RIDGEPOINT_INLINE void add_four_sources(std::array<Line, 8>& sums, const Layer& layer,
                                        const Term& link, int z) {
  const auto at = layer.operands(link);
  const std::uint32_t zeros = touching[link.table / Layer::pitches.offset_pitch()];
  std::array<Line, 4> sources;
#pragma GCC unroll 4
  for (int s = 0; s < 4; ++s) sources[s] = Layer::source(at, 4 * z + s)[0];
#pragma GCC unroll 18
  for (int n = 0; n < 18; ++n) {
    const int offset = n + 9 * (1 - z);
    const Index3 step = direction_step(offset);
    if ((zeros >> offset & 1U) != 0) continue;
    const Line entry = Layer::load(at.entries + table_step(step) * Layer::pitches.offset_pitch());
#pragma GCC unroll 4
    for (int s = 0; s < 4; ++s) {
      const Index x = s % 2 + step[0];
      const Index y = s / 2 + step[1];
      if (0 <= x && x < 2 && 0 <= y && y < 2)
        add_product(sums[x + 2 * y + 4 * (z + step[2])], entry, sources[s]);
    }
  }
}

/// With 512-bit lines there are 32 registers, which hold a whole group.
template <class Layer>
RIDGEPOINT_INLINE void set_group(const Layer& layer, Index group) {
  std::array<typename Layer::Line, 8> sums;
  sums.fill(Layer::zeros()[0]);
  for (const Term& link : layer.links(group)) {
    add_four_sources(sums, layer, link, 0);
    add_four_sources(sums, layer, link, 1);
  }
#pragma GCC unroll 8
  for (int t = 0; t < 8; ++t) layer.set_target(group, t, {sums[t]});
}

/// For Stokes, one box's three components fill the registers.
template <class Layer>
RIDGEPOINT_INLINE void set_box(const Layer& layer, Index group, int t) {
  auto sum = Layer::zeros();
  for (const Term& link : layer.links(group)) Layer::add_row(sum, layer.operands(link), t);
  layer.set_target(group, t, sum);
}

template <class Real>
void in_registers(const Product<Real>& product) {
  for_each_layer<simd::native_lanes<Real>>(product, [&]<class Layer>(const Layer layer) {
    for (Index group = 0; group < layer.groups(); ++group) {
      if (product.prefetch) layer.prefetch_next(group, layer.groups());
      if constexpr (Layer::is_scalar_field && simd::native_bytes == 64) {
        set_group(layer, group);
      } else if constexpr (Layer::is_scalar_field) {
        for (int z = 0; z < 2; ++z) set_plane(layer, group, z);
      } else {
        for (int t = 0; t < 8; ++t) set_box(layer, group, t);
      }
      for_each_bit(layer.wanted(group), [&](int t) { add_singles(layer, group, t); });
    }
  });
}

bool register_in_registers(const char* name, const char* description, int rung, Terms terms,
                           DirectSum direct_sum, MutualSum mutual_sum = nullptr) {
  return register_variant({.name = name,
                           .description = description,
                           .rung = rung,
                           .terms = terms,
                           .vector_bytes = simd::native_bytes,
                           .transforms = Transforms::pruned,
                           .direct_sum = direct_sum,
                           .mutual_sum = mutual_sum},
                          [](const auto& product) { in_registers(product); });
}

const std::array registered{
    register_in_registers(
        "registers", "keeps the target values in registers while summing over all 26 directions",
        50, Terms::links, plain_sum),
    register_in_registers("sparse", "skips the products that involve empty boxes", 60,
                          Terms::cheaper, plain_sum),
    register_in_registers(
        "simd_sums", "vectorises the direct (near-field) sums, without square roots or divisions",
        70, Terms::cheaper, simd_sum),
    register_in_registers(
        "mutual", "computes each distance between neighbouring leaves once, for both directions",
        80, Terms::cheaper, simd_sum, simd_mutual_sum)};

}  // namespace
}  // namespace ridgepoint::fmm
