// The list of variants. Each adds itself from its own source file, which may lie outside the tree:
//
//   const bool registered = register_variant(
//       {.name = "mine", .description = "...", .vector_bytes = simd::native_bytes},
//       []<class Real>(const Product<Real>& product) { ... });
#pragma once

#include <string>
#include <tuple>

#include "common/base/registry.hpp"
#include "miniapps/pvfmm_vlist/kernels/direct.hpp"
#include "miniapps/pvfmm_vlist/kernels/product.hpp"

namespace ridgepoint::fmm {

template <class Real>
using ProductFunction = void (*)(const Product<Real>&);

enum class Transforms {
  fftw_doubled,  ///< on (2 m)^3 points
  fftw_minimal,  ///< on (2 m - 1)^3, the fewest that keep the convolution from wrapping round
  pruned,        ///< the same, without the zeros; it needs lanes of the native width
};

/// In what form a kernel takes the M2L pairs.
enum class Terms {
  singles,
  links,
  cheaper,   ///< of those two, for each pair of groups
  channels,  ///< the same, for a kernel whose links take 27 products
};

// For Variant::vector_bytes.
inline constexpr int one_lane = 1;
inline constexpr int whole_planes = 0;

struct Variant {
  std::string name;
  std::string description;
  int rung = 100;  ///< its place in the list
  /// The whole evaluation runs on the device, with its own direct sums and transforms. The product
  /// gets the device's memory, and has to take links.
  bool on_device = false;
  Terms terms = Terms::links;
  int vector_bytes = one_lane;  ///< of the lanes of a line
  Transforms transforms = Transforms::fftw_doubled;
  DirectSum direct_sum = plain_sum;
  MutualSum mutual_sum = nullptr;  ///< for when the targets are the sources
  std::tuple<ProductFunction<float>, ProductFunction<double>> product{};
};

/// The variant that `tuned` stands for on a CPU.
inline constexpr const char* tuned_variant = "karatsuba";

/// From the plainest to the fastest.
inline const std::vector<Variant>& variants() { return Registry<Variant>::all(); }
inline const Variant& find_variant(std::string_view name) { return Registry<Variant>::find(name); }

/// `product` is a generic lambda that captures nothing. Returns true, so that a constant's
/// initialiser can call it before main().
template <class GenericProduct>
bool register_variant(Variant variant, GenericProduct product) {
  variant.product = {product, product};
  return Registry<Variant>::add(std::move(variant));
}

}  // namespace ridgepoint::fmm
