// half_step() as a variant of iwave_asg, round the project's fastest kernel for half a step.
#include "exercises/harness/adapter.hpp"

#include "exercises/halo/checked.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"

namespace ridgepoint::exercise {
namespace {

template <bool checked>
void run_stage(const iwave::Stage<float>& stage) {
  if constexpr (checked) {
    watch();
    Checked rank(stage);
    half_step(rank);
    rank.conclude();
  } else {
    Networked rank(stage);
    half_step(rank);
  }
}

void in_double(const iwave::Stage<double>& /*stage*/) { refuse("scheme.precision: single"); }

template <bool checked>
bool add_variant() {
  iwave::Variant variant = iwave::find_variant("prefetched");
  variant.name = variant_name<checked>;
  variant.description = variant_description<checked>;
  variant.rung = iwave::Variant{}.rung;
  variant.stage = {run_stage<checked>, in_double};
  Registry<iwave::Variant>::add(std::move(variant));
  return true;
}

const std::array registered{add_variant<false>(), add_variant<true>()};

}  // namespace
}  // namespace ridgepoint::exercise
