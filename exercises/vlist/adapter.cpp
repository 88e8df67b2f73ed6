// multiply() as a variant of pvfmm_vlist, between the tuned transforms. Threads share the layers.
#include "exercises/harness/adapter.hpp"

#include "exercises/vlist/task.hpp"
#include "miniapps/pvfmm_vlist/kernels/variant.hpp"

namespace ridgepoint::exercise {
namespace {

using Product = fmm::Product<double>;

constexpr double tolerance = 1e-13;

void run_product(const Product& product) {
  const fmm::Batch& batch = product.batch;
  const Index layers = product.layout.layers();
  const Index shares = std::min<Index>(thread_count(), layers);
  if (product.layout.components != 1) refuse("kernel: laplace");
  parallel_tasks("product", shares, [&](Index n) {
    multiply({batch.groups(), part_begin(layers, shares, n), part_begin(layers, shares, n + 1),
              batch.first_link.data(), batch.links.data(), product.table, product.sources,
              product.targets, product.layout.group_pitch(), batch.sources});
  });
}

void check_product(const Product& product) {
  watch_all_threads();
  const Index pitch = product.layout.group_pitch();
  const std::span targets(product.targets, product.batch.groups() * pitch);
  std::ranges::fill(targets, unwritten);
  Trial trial(targets);
  std::get<fmm::ProductFunction<double>>(fmm::find_variant("pruned").product)(product);
  trial.expect();
  run_product(product);
  trial.judge(tolerance, [&](Index n) {
    const Index lines = n % pitch / line;
    return fmt::format("target(group {} of {}, layer {} of {}, t = {}), the {} part of lane {}",
                       n / pitch, product.batch.groups(), lines / 8, product.layout.layers(),
                       lines % 8, n % line < lanes ? "real" : "imaginary", n % lanes);
  });
}

template <bool checked>
bool add_variant() {
  const fmm::Variant tuned = fmm::find_variant(fmm::tuned_variant);
  return fmm::register_variant({.name = variant_name<checked>,
                                .description = variant_description<checked>,
                                .vector_bytes = simd::native_bytes,
                                .transforms = tuned.transforms,
                                .direct_sum = tuned.direct_sum,
                                .mutual_sum = tuned.mutual_sum},
                               []<class Real>(const fmm::Product<Real>& product) {
                                 if constexpr (std::is_same_v<Real, double>) {
                                   (checked ? check_product : run_product)(product);
                                 } else {
                                   refuse("vlist.precision: double");
                                 }
                               });
}

const std::array registered{add_variant<false>(), add_variant<true>()};

}  // namespace
}  // namespace ridgepoint::exercise
