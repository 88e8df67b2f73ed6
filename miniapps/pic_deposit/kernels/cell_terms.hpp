// The terms that particles of one home cell deposit, kept side by side, and their way to the nodes.
#pragma once

#include "miniapps/pic_deposit/kernels/footprint.hpp"

namespace ridgepoint::pic {

template <class Print>
struct CellTerms {
  /// With zeros at the end, so that they transpose in whole squares.
  static constexpr int padded = round_up(Print::terms, 8);

  /// Adds `sums`, which are in the order of Footprint::for_each_term(), to the nodes around `cell`.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static void reduce(const T* sums, const Lattice& lattice, Index cell,
                                                 T* sources) {
    T* const first = sources + (cell + Print::start * lattice.step(1, 1, 1)) * source_width;
    const Vector<typename Print::template Axis<T>> unused{};
    Print::for_each_term(
        unused, [&](int component, const std::array<int, 3>& at, T /*a*/, T /*b*/) {
          first[lattice.step(at[0], at[1], at[2]) * source_width + component] += *sums++;
        });
  }
};

}  // namespace ridgepoint::pic
