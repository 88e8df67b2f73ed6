// Fewer multiplications, by Karatsuba's trick.
//
// `registers` runs near the processor's peak, so only less arithmetic can be faster. An entry of
// the table depends only on the offset between two boxes. So along one axis, a link is
//
//   t0 = e s0 + a s1        which is also        t0 = e (s0 + s1) + (a - e) s1
//   t1 = b s0 + e s1                             t1 = e (s0 + s1) + (b - e) s0
//
// with three products in place of four. On all three axes that leaves 27 of the 64, which are
// called *channels* here. The additions are done once for each source group and once for each
// target group, and so are shared by 26 links.
#include "miniapps/pvfmm_vlist/kernels/link_sets.hpp"
#include "miniapps/pvfmm_vlist/kernels/singles.hpp"
#include "miniapps/pvfmm_vlist/kernels/variant.hpp"

namespace ridgepoint::fmm {
namespace {

/// The channels of one layer. They are multiplied one after another, so that the sources of one fit
/// the L1 cache.
template <class Layer>
class Channels {
  using Pack = typename Layer::Pack;
  using Line = typename Layer::Line;
  static constexpr int components = Layer::pitches.components;
  static constexpr int tensor = tensor_components(components);

 public:
  /// For Stokes, one group's three components fill the registers.
  static constexpr int set_size = Layer::is_scalar_field ? 4 : 1;
  using Sets = LinkSets<set_size>;

  static Sets sets_of(const SpectrumLayout& layout, const Batch& batch) {
    return {layout, batch, tensor * sizeof(Line), components * sizeof(Line)};
  }

  Channels(const Layer& layer, const Sets& sets)
      : layer_(layer),
        sets_(sets),
        channel_pitch_((std::ssize(sets.sources) + 1) * components | 1) {
    thread_local std::vector<Line> lines;
    const Index table = 27 * 27 * tensor;
    const Index sums = sets.sets() * set_size * 9 * components;
    lines.resize(std::max<std::size_t>(lines.size(), table + sums + 10 * channel_pitch_));
    table_ = lines.data();
    sums_ = table_ + table;
    sources_ = sums_ + sums;
    for (int n = 0; n < 9; ++n)
      std::fill_n(sources_ + n * channel_pitch_, components, Layer::zeros()[0]);
  }

  /// Sets the target groups that have links to the sums of those.
  void run(bool prefetch) {
    expand_table();
    const Index sets = sets_.sets();
    const Index parts = divide_up(sets, 4);
    for (int channel = 0; channel < 27; ++channel) {
      if (channel % 9 == 0) expand_sources(channel / 9);
      const Line* const sources = sources_ + channel % 9 * channel_pitch_;
      for (Index set = 0; set < sets; ++set) {
        if (prefetch && set % 4 == 0) layer_.prefetch_next(channel * parts + set / 4, 27 * parts);
        for (Index n = set; n < channel_pitch_ && prefetch; n += sets)
          simd::prefetch(sources + channel_pitch_ + n);
        multiply(
            std::span(sets_.links)
                .subspan(sets_.first_link[set], sets_.first_link[set + 1] - sets_.first_link[set]),
            table_ + channel * 27 * tensor, sources,
            sums_ + (set * set_size * 9 + channel % 9) * components);
      }
      for (Index n = 0; n < std::ssize(sets_.targets) && channel % 9 == 8; ++n)
        add_to_targets(sets_.targets[n], channel / 9, sums_ + n * 9 * components);
    }
  }

 private:
  /// Along one axis, from the table's seven offsets to the channel of a step to a colleague.
  template <class Entry>
  RIDGEPOINT_INLINE static Line entry_of(int step, int channel, Entry entry) {
    const int offset = 5 - 2 * step;
    return channel == 0 ? entry(offset) : entry(offset + 2 * channel - 3) - entry(offset);
  }

  void expand_table() {
    for (int c = 0; c < tensor; ++c) {
      for (int z = 0; z < 9; ++z) {  // 3 step + channel, as are y and x
        std::array<Line, 49> plane;
        for (int n = 0; n < 49; ++n) {
          plane[n] = entry_of(z / 3, z % 3, [&](int offset) RIDGEPOINT_INLINE_LAMBDA {
            return layer_.table_line(49 * offset + n, c);
          });
        }
        for (int y = 0; y < 9; ++y) {
          std::array<Line, 7> row;
#pragma GCC unroll 7
          for (int n = 0; n < 7; ++n)
            row[n] = entry_of(y / 3, y % 3, [&](int offset) { return plane[7 * offset + n]; });
          Line* const to =
              table_ + ((z % 3 * 9 + y % 3 * 3) * 27 + z / 3 * 9 + y / 3 * 3) * tensor + c;
#pragma GCC unroll 9
          for (int x = 0; x < 9; ++x) {
            to[(x % 3 * 27 + x / 3) * tensor] =
                entry_of(x / 3, x % 3, [&](int offset) { return row[offset]; });
          }
        }
      }
    }
  }

  /// Along one axis, from the two boxes to a channel.
  template <class Box>
  RIDGEPOINT_INLINE static Line source_of(int channel, Box box) {
    return channel == 0 ? box(0) + box(1) : box(2 - channel);
  }

  /// The nine channels that have the channel `z` on that axis.
  void expand_sources(int z) {
    for (Index group = 0; group < std::ssize(sets_.sources); ++group) {
      for (int c = 0; c < components; ++c) {
        std::array<Line, 4> plane;
#pragma GCC unroll 4
        for (int n = 0; n < 4; ++n) {
          plane[n] = source_of(z, [&](int k) RIDGEPOINT_INLINE_LAMBDA {
            return layer_.source_line(sets_.sources[group], 4 * k + n, c);
          });
        }
#pragma GCC unroll 9
        for (int n = 0; n < 9; ++n) {
          sources_[n * channel_pitch_ + (group + 1) * components + c] =
              source_of(n % 3, [&](int i) RIDGEPOINT_INLINE_LAMBDA {
                return source_of(n / 3, [&](int j) { return plane[2 * j + i]; });
              });
        }
      }
    }
  }

  RIDGEPOINT_INLINE static const Line* bytes_on(const Line* first, std::uint32_t bytes) {
    return reinterpret_cast<const Line*>(reinterpret_cast<const char*>(first) + bytes);
  }

  RIDGEPOINT_INLINE static Line line_at(const Line* first, std::uint32_t bytes) {
    return {held(bytes_on(first, bytes)->re), held(bytes_on(first, bytes)->im)};
  }

  /// One channel of one set, for Laplace: ten loads for sixteen multiply-adds.
  RIDGEPOINT_INLINE static void multiply(std::span<const typename Sets::Link> links,
                                         const Line* table, const Line* sources, Line* to)
    requires Layer::is_scalar_field
  {
    std::array<Line, set_size> sums;
    sums.fill(Layer::zeros()[0]);
    for (const auto& link : links) {
      const Line entry = line_at(table, link.direction);
#pragma GCC unroll 4
      for (int n = 0; n < set_size; ++n) {
        add_product(sums[n], entry, line_at(sources, link.sources[n]));
      }
    }
#pragma GCC unroll 4
    for (int n = 0; n < set_size; ++n) to[9 * n] = {held(sums[n].re), held(sums[n].im)};
  }

  /// The same for Stokes. Real and imaginary entries go into separate sums, since a multiply-add
  /// takes four cycles.
  RIDGEPOINT_INLINE static void multiply(std::span<const typename Sets::Link> links,
                                         const Line* table, const Line* sources, Line* to)
    requires(!Layer::is_scalar_field)
  {
    auto of_real = Layer::zeros();
    auto of_imaginary = Layer::zeros();
    for (const auto& link : links) {
      const Line* const source = bytes_on(sources, link.sources[0]);
#pragma GCC unroll 3
      for (int b = 0; b < components; ++b) {
        const Line* const entries = simd::opaque(bytes_on(table, link.direction));
        const Line value{pinned(source[b].re), pinned(source[b].im)};
#pragma GCC unroll 3
        for (int a = 0; a < components; ++a) {
          const Line& entry = entries[tensor_component(a, b)];
          of_real[a] = plus_real(of_real[a], pinned(entry.re), value);
          of_imaginary[a] = plus_imaginary(of_imaginary[a], pinned(entry.im), value);
        }
      }
    }
#pragma GCC unroll 3
    for (int a = 0; a < components; ++a) to[a] = of_real[a] + of_imaginary[a];
  }

  /// Along each axis, box 0 gets the channels 0 and 1, and box 1 the channels 0 and 2. These are
  /// the nine that have the channel `z` on that axis.
  void add_to_targets(Index group, int z, const Line* channels) const {
    for (int c = 0; c < components; ++c) {
      const auto sum = [&](int x, int y) { return channels + (3 * y + x) * components + c; };
#pragma GCC unroll 4
      for (int n = 0; n < 4; ++n) {
        const int x = 1 + n % 2;
        const int y = 1 + n / 2;
        const Line line = (*sum(0, 0) + *sum(x, 0)) + (*sum(0, y) + *sum(x, y));
        if (z == 0) {
          layer_.set_target_line(group, n, c, line);
          layer_.set_target_line(group, n + 4, c, line);
        } else {
          const int box = n + 4 * (z - 1);
          layer_.set_target_line(group, box, c, layer_.target_line(group, box, c) + line);
        }
      }
    }
  }

  const Layer layer_;
  const Sets& sets_;
  Index channel_pitch_;
  Line* table_;    ///< [channel][direction][tensor component]
  Line* sums_;     ///< [target group][channel][component], for nine channels
  Line* sources_;  ///< [channel][source group][component], for nine channels
};

template <class Real, int components>
void by_channels(const Product<Real>& product) {
  using OneLayer = Layer<Real, simd::native_lanes<Real>, components>;
  const auto sets = Channels<OneLayer>::sets_of(product.layout, product.batch);
  share_layers(product.layout.layers(), [&](Index number) {
    const OneLayer layer(product, number);
    if (sets.sets() > 0) Channels<OneLayer>(layer, sets).run(product.prefetch);
    for (Index group = 0; group < layer.groups(); ++group) {
      if (sets.sets() == 0 && product.prefetch) layer.prefetch_next(group, layer.groups());
      for_each_bit(layer.wanted(group), [&](int t) {
        if (layer.links(group).empty()) layer.set_target(group, t, OneLayer::zeros());
        add_singles(layer, group, t);
      });
    }
  });
}

const bool registered = register_variant(
    {.name = "karatsuba",
     .description = "multiplies two groups of siblings with 27 products in place of 64",
     .rung = 90,
     .terms = Terms::channels,
     .vector_bytes = simd::native_bytes,
     .transforms = Transforms::pruned,
     .direct_sum = simd_sum,
     .mutual_sum = simd_mutual_sum},
    []<class Real>(const Product<Real>& product) {
      (product.layout.components == 1 ? by_channels<Real, 1> : by_channels<Real, 3>)(product);
    });

}  // namespace
}  // namespace ridgepoint::fmm
