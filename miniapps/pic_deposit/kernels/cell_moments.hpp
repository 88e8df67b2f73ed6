// Esirkepov's deposit for the packs of one cell, in the basis of differences.hpp. As g[0] is 1 and
// does not change in a move, only order^2 of the (order + 1)^2 weights across a flow cost anything.
#pragma once

#include "common/simd/transpose.hpp"
#include "miniapps/pic_deposit/kernels/block.hpp"
#include "miniapps/pic_deposit/kernels/differences.hpp"
#include "miniapps/pic_deposit/kernels/quad.hpp"

namespace ridgepoint::pic {

template <int order, class T>
class CellMoments {
  using V = simd::Pack<T>;
  static constexpr int nodes = order + 1;
  /// Of the weights across a flow, so many planes are summed at once, and stay in registers.
  static constexpr int planes = order < 3 ? nodes : simd::native_bytes == 64 ? 2 : 1;
  static constexpr int terms = order * nodes * planes;
  static constexpr int padded = round_up(terms, simd::Transposer<T>::half);

  /// As in footprint.hpp, but `mean` and `change` are those of g[1] to g[order].
  struct Axis {
    std::array<V, order> flow, mean, change;
  };
  using Axes = Vector<Axis>;

 public:
  static constexpr int most_packs = order == 1 ? block_capacity : 64 / lanes<T>;

  /// For the packs from `first` to `end`. `corner` is the first source node that they touch.
  RIDGEPOINT_INLINE static void deposit(const Moves<T>& moves, int first, int end,
                                        const Index3& pitch, T* corner) {
    if constexpr (order == 1) {
      deposit_linear(moves, first, end, pitch, corner);
    } else {
      std::array<Axes, most_packs> packs;
      std::size_t used = 0;
      for (int n = first; n < end; n += lanes<T>) packs[used++] = axes_of(moves, n);
      // All sums come first, so that their stores are done when add() loads them in other groups.
      Vector<std::array<T, order * nodes * nodes + 16>> sums;
#pragma GCC unroll 1
      for (int a = 0; a < 3; ++a) {
        const Vector<int> axes{a, a == 0 ? 1 : 0, a == 2 ? 1 : 2};
        sum_planes<true>({packs.data(), used}, axes, 0, sums[a].data());
#pragma GCC unroll 1
        for (int k = planes; k < nodes; k += planes)
          sum_planes<false>({packs.data(), used}, axes, k, sums[a].data() + k * order * nodes);
        std::fill_n(sums[a].data() + order * nodes * nodes, 4 - order, T{0});
      }
#pragma GCC unroll 1
      for (int a = 0; a < 3; ++a)
        add(sums[a].data(), {pitch[a], pitch[a == 0 ? 1 : 0], pitch[a == 2 ? 1 : 2]}, corner + a);
    }
  }

 private:
  RIDGEPOINT_INLINE static Axes axes_of(const Moves<T>& moves, int first) {
    constexpr double root_of_a_twelfth = 0.28867513459481288225;
    moves.ahead.ask(first, Turn::deposit);
    Axes axes;
#pragma GCC unroll 3
    for (int a = 0; a < 3; ++a) {
      const auto before = difference_weights<order>(held(moves.from[a].pack(first)));
      const auto after = difference_weights<order>(held(moves.to[a].pack(first)));
#pragma GCC unroll 3
      for (int m = 0; m < order; ++m) {
        const V gain = after[m] - before[m];
        axes[a].flow[m] = held(moves.charge.pack(first)) * gain;
        axes[a].mean[m] = mul_add(V(0.5), gain, before[m]);
        axes[a].change[m] = V(root_of_a_twelfth) * gain;
      }
      spread_differences<order>(axes[a].flow.data(), 1);
    }
    return axes;
  }

  /// To the sums of the flow along `x`, for so many planes from `first_k`, which is 0 if
  /// `at_start`.
  template <bool at_start>
  RIDGEPOINT_INLINE static void add_pack(const Axis& x, const Axis& y, const Axis& z, int first_k,
                                         V* sums) {
    std::array<V, order> flow;  // loads of whole packs would otherwise limit the loop
#pragma GCC unroll 3
    for (int i = 0; i < order; ++i) flow[i] = held(x.flow[i]);
#pragma GCC unroll 9
    for (int line = 0; line < nodes * planes; ++line) {
      const int j = line % nodes;
      const int k = first_k + line / nodes;
      const bool flat = at_start && line < nodes;
      V weight(1);
      if (j > 0 && flat) weight = held(y.mean[j - 1]);
      if (j == 0 && !flat) weight = held(z.mean[k - 1]);
      if (j > 0 && !flat)
        weight =
            mul_add(y.change[j - 1], held(z.change[k - 1]), y.mean[j - 1] * held(z.mean[k - 1]));
#pragma GCC unroll 3
      for (int i = 0; i < order; ++i) {
        V& sum = sums[line * order + i];
        sum = j == 0 && flat ? sum + flow[i] : mul_add(flow[i], weight, sum);
      }
    }
  }

  /// A few packs at a time, or the compiler would keep them all in memory.
  template <std::size_t count>
  RIDGEPOINT_INLINE static void sum_lanes(const std::array<V, count>& lane_sums, T* sums) {
    constexpr int group = simd::Transposer<T>::half;
#pragma GCC unroll 24
    for (std::size_t first = 0; first < count; first += group) {
      std::array<V, group> some;
#pragma GCC unroll 8
      for (int n = 0; n < group; ++n) some[n] = held(lane_sums[first + n]);
      simd::Transposer<T>::sum_lanes(some, sums + first);
    }
  }

  template <bool at_start>
  RIDGEPOINT_INLINE static void sum_planes(std::span<const Axes> packs, const Vector<int>& axes,
                                           int first_k, T* sums) {
    std::array<V, padded> lane_sums;
#pragma GCC unroll 24
    for (V& each : lane_sums) each = V(0);
#pragma GCC unroll 1
    for (const Axes& pack : packs)
      add_pack<at_start>(pack[axes[0]], pack[axes[1]], pack[axes[2]], first_k, lane_sums.data());
    sum_lanes(lane_sums, sums);
  }

  /// A Quad holds the flows of one line of nodes.
  RIDGEPOINT_INLINE static void add(const T* sums, const Index3& pitch, T* corner) {
    std::array<Quad<T>, nodes * nodes> lines;
#pragma GCC unroll 16
    for (int line = 0; line < nodes * nodes; ++line)
      lines[line] = Quad<T>::load(sums + line * order);
#pragma GCC unroll 4
    for (int n = 0; n < nodes; ++n) spread_differences<nodes>(&lines[n * nodes], 1);
#pragma GCC unroll 4
    for (int n = 0; n < nodes; ++n) spread_differences<nodes>(&lines[n], nodes);
    const auto* line = simd::opaque(reinterpret_cast<const T*>(lines.data()));
#pragma GCC unroll 16
    for (int n = 0; n < nodes * nodes; ++n, line += 4) {
      T* const first = simd::opaque(corner + n % nodes * pitch[1] + n / nodes * pitch[2]);
#pragma GCC unroll 3
      for (int i = 0; i < order; ++i) first[i * pitch[0]] += line[i];
    }
  }

  /// All twelve sums stay in registers, and the factors are never stored.
  RIDGEPOINT_INLINE static void deposit_linear(const Moves<T>& moves, int first, int end,
                                               const Index3& pitch, T* corner) {
    std::array<V, round_up(3 * terms, simd::Transposer<T>::half)> lane_sums;
#pragma GCC unroll 16
    for (V& each : lane_sums) each = V(0);
#pragma GCC unroll 1
    for (int n = first; n < end; n += lanes<T>) {
      const auto [x, y, z] = axes_of(moves, n);
      add_pack<true>(x, y, z, 0, &lane_sums[0]);
      add_pack<true>(y, x, z, 0, &lane_sums[terms]);
      add_pack<true>(z, x, y, 0, &lane_sums[2 * terms]);
    }
    std::array<T, lane_sums.size()> sums;
    sum_lanes(lane_sums, sums.data());
#pragma GCC unroll 3
    for (int a = 0; a < 3; ++a) {
      const T* const moments = simd::opaque(sums.data() + a * terms);
      const Index j = pitch[a == 0 ? 1 : 0];
      const Index k = pitch[a == 2 ? 1 : 2];
      const T beside = moments[1] - moments[3];
      corner[a] += (moments[0] - moments[2]) - beside;
      corner[a + j] += beside;
      corner[a + k] += moments[2] - moments[3];
      corner[a + j + k] += moments[3];
    }
  }
};

}  // namespace ridgepoint::pic
