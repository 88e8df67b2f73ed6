// What the blocked kernels share: one layer of a product, and a box's lines in SIMD registers.
#pragma once

#include <span>

#include "common/parallel/threads.hpp"
#include "common/simd/pack.hpp"
#include "miniapps/pvfmm_vlist/kernels/hadamard.hpp"
#include "miniapps/pvfmm_vlist/kernels/product.hpp"

namespace ridgepoint::fmm {

template <class Real, int lanes, int components>
class Layer {
 public:
  using Pack = simd::Pack<Real, lanes>;
  using Line = Complex<Pack>;
  using Lines = std::array<Line, components>;  ///< of one box

  static constexpr SpectrumLayout pitches{.components = components, .lanes = lanes};
  static constexpr bool is_scalar_field = components == 1;

  Layer(const Product<Real>& product, Index layer)
      : batch_(product.batch),
        group_pitch_(product.layout.group_pitch()),
        table_(product.table + layer * pitches.table_pitch()),
        sources_(product.sources + layer * pitches.layer_pitch()),
        targets_(product.targets + layer * pitches.layer_pitch()) {}

  [[nodiscard]] Index groups() const { return batch_.groups(); }
  [[nodiscard]] unsigned wanted(Index group) const { return batch_.targets[group]; }

  [[nodiscard]] std::span<const Term> links(Index group) const {
    return {batch_.links.data() + batch_.first_link[group],
            batch_.links.data() + batch_.first_link[group + 1]};
  }
  [[nodiscard]] std::span<const Term> singles(Index group, int box) const {
    const std::uint32_t* const first = &batch_.first_single[8 * group + box];
    return {batch_.singles.data() + first[0], batch_.singles.data() + first[1]};
  }

  /// A term's lines, for the boxes `target` and `source` of a link. The compiler forgets where the
  /// addresses come from. Otherwise it would keep every entry that is used twice, and run out of
  /// registers.
  struct Operands {
    const Real* sources;
    const Real* entries;
  };
  [[nodiscard]] RIDGEPOINT_INLINE Operands operands(const Term& term) const {
    return {simd::opaque(sources_ + term.source), simd::opaque(table_ + term.table)};
  }

  RIDGEPOINT_INLINE static Line load(const Real* line) {
    return {pinned(Pack::load(line)), pinned(Pack::load(line + lanes))};
  }

  RIDGEPOINT_INLINE static Lines source(const Operands& at, int box) {
    return load_lines(at.sources + box * pitches.box_pitch());
  }

  // Single lines. A source group is known by where it lies.
  [[nodiscard]] RIDGEPOINT_INLINE Line table_line(int offset, int component) const {
    return load(table_ + offset * pitches.offset_pitch() + component * pitches.line());
  }
  [[nodiscard]] RIDGEPOINT_INLINE Line source_line(Index group, int box, int component) const {
    return load(sources_ + group + box * pitches.box_pitch() + component * pitches.line());
  }
  [[nodiscard]] RIDGEPOINT_INLINE Line target_line(Index group, int box, int component) const {
    return load(place(group, box) + component * pitches.line());
  }
  RIDGEPOINT_INLINE void set_target_line(Index group, int box, int component,
                                         const Line& line) const {
    line.re.store(place(group, box) + component * pitches.line());
    line.im.store(place(group, box) + component * pitches.line() + lanes);
  }

  /// From box `s` to box `t` of a link.
  RIDGEPOINT_INLINE static const Real* entry(const Operands& at, int t, int s) {
    const int step = table_step(child_corner(t)) - table_step(child_corner(s));
    return at.entries + step * pitches.offset_pitch();
  }

  /// sum += entry x source
  RIDGEPOINT_INLINE static void add(Lines& sum, const Operands& at, int t, int s,
                                    const Lines& source) {
#pragma GCC unroll 9
    for (int n = 0; n < components * components; ++n) {
      const int a = n % components;
      const int b = n / components;
      add_product(sum[a], load(entry(at, t, s) + tensor_component(a, b) * pitches.line()),
                  source[b]);
    }
  }

  /// The same link, seen from its target box `t`, which then counts as box 0.
  RIDGEPOINT_INLINE static Operands seen_from(const Operands& at, int t) {
    return {at.sources, simd::opaque(entry(at, t, 0))};
  }

  /// sum += one row of a link's 8 x 8 matrix, times its sources.
  RIDGEPOINT_INLINE static void add_row(Lines& sum, const Operands& link, int t) {
    const Operands row = seen_from(link, t);
    if constexpr (is_scalar_field) {
#pragma GCC unroll 8
      for (int s = 0; s < 8; ++s) add(sum, row, 0, s, source(row, s));
    } else {
#pragma GCC unroll 1
      for (int s = 0; s < 8; ++s) add(sum, row, 0, s, source(row, s));
    }
  }

  RIDGEPOINT_INLINE static Lines zeros() {
    Lines lines;
    lines.fill({Pack(Real{}), Pack(Real{})});
    return lines;
  }

  [[nodiscard]] RIDGEPOINT_INLINE Lines target(Index group, int box) const {
    return load_lines(place(group, box));
  }

  RIDGEPOINT_INLINE void set_target(Index group, int box, const Lines& lines) const {
    for (int c = 0; c < components; ++c) set_target_line(group, box, c, lines[c]);
  }

  /// Asks for part number `part` of `parts` of the next layer. Its groups lie too far apart for the
  /// processor to foresee.
  RIDGEPOINT_INLINE void prefetch_next(Index part, Index parts) const {
    const auto ask = [](const Real* first, Index count) RIDGEPOINT_INLINE_LAMBDA {
      for (Index n = 0; n < count; n += simd::cache_line_bytes / sizeof(Real))
        simd::prefetch_far(first + n);
    };
    constexpr Index next = pitches.layer_pitch();
    for (Index n = part; n < std::ssize(batch_.sources); n += parts)
      ask(sources_ + batch_.sources[n] + next, next);
    for (Index group = part; group < groups(); group += parts) ask(place(group, 0) + next, next);
    const Index share = pitches.table_pitch() / parts;
    ask(table_ + pitches.table_pitch() + part * share, share);
  }

 private:
  RIDGEPOINT_INLINE static Lines load_lines(const Real* first) {
    Lines lines;
    for (int c = 0; c < components; ++c) lines[c] = load(first + c * pitches.line());
    return lines;
  }
  [[nodiscard]] RIDGEPOINT_INLINE Real* place(Index group, int box) const {
    return targets_ + group * group_pitch_ + box * pitches.box_pitch();
  }

  const Batch& batch_;
  Index group_pitch_;
  const Real* table_;
  const Real* sources_;
  Real* targets_;
};

/// Calls `kernel(n)` for the number of each layer. Threads take runs of them, so they share no
/// target.
template <class Kernel>
void share_layers(Index layers, Kernel kernel) {
  const Index runs = std::min<Index>(layers, 8 * thread_count());
  parallel_queue("product", runs, [&](Index run, int /*worker*/) {
    for (Index n = part_begin(layers, runs, run); n < part_begin(layers, runs, run + 1); ++n)
      kernel(n);
  });
}

/// The same with `kernel(layer)`, for either number of components.
template <int lanes, class Real, class Kernel>
void for_each_layer(const Product<Real>& product, Kernel kernel) {
  share_layers(product.layout.layers(), [&](Index n) {
    if (product.layout.components == 1) {
      kernel(Layer<Real, lanes, 1>(product, n));
    } else {
      kernel(Layer<Real, lanes, 3>(product, n));
    }
  });
}

}  // namespace ridgepoint::fmm
