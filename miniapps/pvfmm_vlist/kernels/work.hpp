// Useful flops and compulsory bytes. Zeros that a variant multiplies, and padding, are not counted.
#pragma once

#include "miniapps/pvfmm_vlist/kernels/quantity.hpp"

namespace ridgepoint::fmm {

/// Of one source on one target; see green.hpp.
constexpr double direct_flops(Quantity quantity) {
  constexpr double distance = 8 + 2;
  return distance + (quantity == Quantity::potential  ? 2
                     : quantity == Quantity::velocity ? 19
                                                      : 10);
}

/// Of two charges on each other, which share their distance.
inline constexpr double mutual_flops = direct_flops(Quantity::potential) + 2;

/// Of a real signal on a cubic grid: the other half are their conjugates.
constexpr double frequencies(int grid) {
  const int half = grid / 2 + 1;
  return grid * grid * half;
}

/// Of one M2L pair at one frequency: a complex multiply-add for each two components.
constexpr double product_flops(int components) { return 8 * components * components; }

/// Of one box at one frequency, which is read once as a source, or written once as a target.
constexpr double product_bytes(int components, int value_bytes) {
  return 2 * components * value_bytes;
}

}  // namespace ridgepoint::fmm
