// What a particle deposits, as factors along each axis, for numbers or packs of them. The flow
// along x from node (i, j, k) of a window is
//
//   x.flow[i] (y.mean[j] z.mean[k] + y.change[j] z.change[k]),
//
// and likewise for y and z.
//
//   Esirkepov  `mean` and `change` are the mean and the difference / sqrt(12) of the shapes before
//              and after the move. `flow` is the running sum of what the nodes lose, so charge is
//              conserved exactly. This is Esirkepov (2001), eq. 31, with its terms regrouped.
//   direct     `mean` is the shape at the middle of the move, and `flow` is the move times the
//              shape on the staggered points. There is no `change`.
//   charge     The density is x.flow[i] y.mean[j] z.mean[k].
#pragma once

#include "miniapps/pic_deposit/kernels/shape.hpp"
#include "miniapps/pic_deposit/kernels/visit.hpp"

namespace ridgepoint::pic {

/// A `crossing` footprint serves any move. The other is for moves that stay in the home cell.
template <Deposit scheme, int order, bool crossing>
struct Footprint {
  static constexpr bool has_change = scheme == Deposit::esirkepov;
  static constexpr bool is_charge = scheme == Deposit::charge;
  static constexpr bool has_shift = crossing && !is_charge;
  static constexpr int nodes =
      order + (scheme == Deposit::direct || (has_change && crossing) ? 2 : 1);
  /// The `flow`s from this one on are zero, as are the `mean`s before `first_mean`.
  static constexpr int flows = has_change ? nodes - 1 : nodes;
  static constexpr int first_mean = scheme == Deposit::direct ? 1 : 0;
  /// The window's first node, from the home cell, without Axis::shift.
  static constexpr int start = -order / 2 - first_mean;

  template <class V>
  struct Axis {
    V shift;  ///< in nodes; zero unless `crossing`
    std::array<V, nodes> flow;
    std::array<V, nodes> mean;
    std::array<V, nodes> change;
  };

  /// For a move between two offsets from the same home cell.
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION static Axis<V> axis(const V& from, const V& to, const V& charge) {
    Axis<V> result;
    result.shift = V(0);
    for (int n = 0; n < nodes; ++n) result.flow[n] = result.mean[n] = result.change[n] = V(0);
    if constexpr (is_charge) {
      result.mean = shape<order>(from);
      for (int n = 0; n < nodes; ++n) result.flow[n] = charge * result.mean[n];
    } else if constexpr (scheme == Deposit::direct) {
      direct(V(0.5) * (from + to), charge * (to - from), result);
    } else if constexpr (crossing) {
      const Rehomed<V> end(to);
      result.shift = -end.down;
      conserving(placed(shape<order>(from), end.down), placed(shape<order>(end.offset), end.up),
                 charge, result);
    } else {
      conserving(shape<order>(from), shape<order>(to), charge, result);
    }
    return result;
  }

  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION static Vector<Axis<V>> axes(const Vector<V>& from,
                                                          const Vector<V>& to, const V& charge) {
    return {axis(from[0], to[0], charge), axis(from[1], to[1], charge),
            axis(from[2], to[2], charge)};
  }

  /// How many calls for_each_term() makes.
  static constexpr int terms =
      (is_charge ? 1 : 3) * flows * (nodes - first_mean) * (nodes - first_mean);

  /// Calls `add(component, node, a, b)` for each product a b that is to be added to a source node.
  /// `node` counts from the window's first.
  template <class V, class Add>
  KOKKOS_FORCEINLINE_FUNCTION static void for_each_term(const Vector<Axis<V>>& factors, Add add) {
    RIDGEPOINT_UNROLL(3)
    for (int a = 0; a < (is_charge ? 1 : 3); ++a) {
      const int b = a == 0 ? 1 : 0;
      const int c = a == 2 ? 1 : 2;
      std::array<int, 3> node{};
      RIDGEPOINT_UNROLL(5)
      for (int k = first_mean; k < nodes; ++k) {
        RIDGEPOINT_UNROLL(5)
        for (int j = first_mean; j < nodes; ++j) {
          V across = factors[b].mean[j] * factors[c].mean[k];
          if (has_change) across = mul_add(factors[b].change[j], factors[c].change[k], across);
          RIDGEPOINT_UNROLL(5)
          for (int i = 0; i < flows; ++i) {
            node[a] = i, node[b] = j, node[c] = k;
            add(is_charge ? density_component : a, node, factors[a].flow[i], across);
          }
        }
      }
    }
  }

 private:
  /// A shape in a window that has one more node: at its start, or one node `later`.
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION static std::array<V, order + 2> placed(
      const std::array<V, order + 1>& weights, const V& later) {
    const V earlier = V(1) - later;
    std::array<V, order + 2> window;
    window[0] = earlier * weights[0];
    for (int n = 1; n <= order; ++n)
      window[n] = mul_add(later, weights[n - 1], earlier * weights[n]);
    window[order + 1] = later * weights[order];
    return window;
  }

  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION static void conserving(const std::array<V, nodes>& before,
                                                     const std::array<V, nodes>& after,
                                                     const V& charge, Axis<V>& result) {
    constexpr double root_of_a_twelfth = 0.28867513459481288225;
    V flow(0);
    for (int n = 0; n < nodes; ++n) {
      const V gain = after[n] - before[n];
      if (n < flows) result.flow[n] = flow = mul_sub(charge, gain, flow);
      result.mean[n] = mul_add(V(0.5), gain, before[n]);
      result.change[n] = V(root_of_a_twelfth) * gain;
    }
  }

  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION static void direct(V middle, const V& carried, Axis<V>& result) {
    if constexpr (crossing) {
      const Rehomed<V> there(middle);
      result.shift = there.cells();
      middle = there.offset;
    }
    const auto on_nodes = shape<order>(middle);
    const Rehomed<V> between(middle + V(0.5));
    const auto on_edges = placed(shape<order>(between.offset), between.up);
    for (int n = 0; n <= order; ++n) result.mean[n + 1] = on_nodes[n];
    for (int n = 0; n < nodes; ++n) result.flow[n] = carried * on_edges[n];
  }
};

}  // namespace ridgepoint::pic
