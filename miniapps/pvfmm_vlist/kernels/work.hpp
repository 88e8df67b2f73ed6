// Useful flops and compulsory bytes. Zeros that a variant multiplies, and padding, are not counted.
#pragma once

#include "common/model/kernel.hpp"
#include "miniapps/pvfmm_vlist/kernels/quantity.hpp"

namespace ridgepoint::fmm {

/// Of one source on one target; see green.hpp.
constexpr double direct_flops(Quantity quantity) {
  constexpr double distance = 8 + 2;
  return distance + (quantity == Quantity::potential  ? 2
                     : quantity == Quantity::velocity ? 19
                                                      : 10);
}

/// Of two sources on each other, which share their distance and its square.
constexpr double mutual_flops(Quantity quantity) {
  return 2 * direct_flops(quantity) - (quantity == Quantity::potential ? 10 : 11);
}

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

/// The passes use each value many times, and declare no traffic.
inline std::vector<model::Kernel> kernel_models(bool single_precision_product) {
  std::vector<model::Kernel> kernels{{.name = "product",
                                      .within = "evaluate",
                                      .value_bytes = single_precision_product ? 4 : 8,
                                      .fused_only = true,
                                      .idioms = {{"dense", 1}}}};
  for (const char* pass : {"upward", "u_list", "x_list", "downward", "to_targets"})
    kernels.push_back({.name = pass, .within = "evaluate", .idioms = {{"dense", 1}}});
  return kernels;
}

}  // namespace ridgepoint::fmm
