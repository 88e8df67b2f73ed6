#include "miniapps/pvfmm_vlist/sample.hpp"

#include "common/base/largest.hpp"
#include "miniapps/pvfmm_vlist/particles/particles.hpp"
#include "miniapps/pvfmm_vlist/verify.hpp"

namespace ridgepoint::fmm {

Check check_sample(const Comm& comm, Method method, const Variant& variant) {
  constexpr Index particles = 500;
  constexpr int highest_sample_order = 5;  // a higher one takes long to set up
  method.order = std::min(method.order, highest_sample_order);
  method.max_per_leaf = 11;
  method.period.reset();
  const ParticleSet cloud = generate({Distribution::uniform, particles, 1},
                                     density_components(method.quantity), 0, particles);
  const auto fields = [&](const Variant& kernels) {
    return Fmm(Comm::self(), {cloud.positions, std::nullopt}, method, kernels)
        .evaluate(cloud.densities);
  };
  const double error =
      relative_difference(Comm::self(), fields(variant), fields(find_variant("reference")));
  return {.value = comm.max(max_abs(0, error)), .limit = method.rounds() ? 2e-5 : 1e-9};
}

}  // namespace ridgepoint::fmm
