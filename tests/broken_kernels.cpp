// A plug-in for every miniapp, with two variants that have to fail: `empty` does nothing, and
// `slightly_wrong` is `reference` with one number changed by a little.
#include "miniapps/dg_octree/kernels/variant.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"
#include "miniapps/iwave_asg/kernels/wavefield.hpp"
#include "miniapps/pic_deposit/kernels/variant.hpp"
#include "miniapps/pvfmm_vlist/kernels/variant.hpp"
#include "miniapps/stencil_idioms/kernels/variant.hpp"
#include "miniapps/xgc_push/kernels/variant.hpp"

namespace ridgepoint {
namespace {

/// A few hundred roundings in single precision, and far more in double.
template <class Real>
constexpr Real slightly = sizeof(Real) == 4 ? Real(1 + 1e-4) : Real(1 + 1e-7);

/// Only the running miniapp has a `reference`. `change` gets a copy of it.
template <class Variant, class Change>
void add(const char* name, Change change) {
  if (Registry<Variant>::all().empty()) return;
  Variant variant = Registry<Variant>::find("reference");
  variant.name = name;
  change(variant);
  Registry<Variant>::add(std::move(variant));
}

void add_to_iwave() {
  using namespace iwave;
  add<Variant>("empty", [](Variant& variant) {
    const auto nothing = [](const auto& /*w*/, const Sweep& sweep) {
      sweep.finished(0, sweep.boxes[0]);
    };
    variant.sweep = {nothing, nothing};
  });
  add<Variant>("slightly_wrong", [](Variant& variant) {
    const auto sweep = []<class Real>(const Wavefield<Real>& w, const Sweep& task) {
      Wavefield<Real> changed = w;
      changed.divergence[1].scale *= slightly<Real>;
      std::get<SweepFunction<Real>>(find_variant("reference").sweep)(changed, task);
    };
    variant.sweep = {sweep, sweep};
  });
  // The sample cannot see this one.
  add<Variant>("wrong_when_large", [](Variant& variant) {
    const auto sweep = []<class Real>(const Wavefield<Real>& w, const Sweep& task) {
      Wavefield<Real> changed = w;
      if (w.points[1] > 35) changed.divergence[1].scale *= Real(0.9);
      std::get<SweepFunction<Real>>(find_variant("reference").sweep)(changed, task);
    };
    variant.sweep = {sweep, sweep};
  });
}

void add_to_fmm() {
  using namespace fmm;
  add<Variant>("empty", [](Variant& variant) {
    const auto nothing = [](const auto& /*product*/) {};
    variant.product = {nothing, nothing};
  });
  add<Variant>("slightly_wrong", [](Variant& variant) {
    const auto run = []<class Real>(const Product<Real>& product) {
      std::get<ProductFunction<Real>>(find_variant("reference").product)(product);
      for (Real& value :
           std::span(product.targets, product.batch.groups() * product.layout.group_pitch()))
        value *= slightly<Real>;
    };
    variant.product = {run, run};
  });
}

void add_to_dg() {
  using namespace dg;
  add<Variant>("empty", [](Variant& variant) { variant.run = [](const Stage& /*stage*/) {}; });
  add<Variant>("slightly_wrong", [](Variant& variant) {
    variant.run = [](const Stage& stage) {
      Stage changed = stage;
      changed.dt *= slightly<double>;
      find_variant("reference").run(changed);
    };
  });
}

void add_to_pic() {
  using namespace pic;
  add<Variant>("empty",
               [](Variant& variant) { variant.in_double = [](const Visit<double>& /*visit*/) {}; });
  add<Variant>("slightly_wrong", [](Variant& variant) {
    variant.in_double = [](const Visit<double>& visit) {
      Visit<double> changed = visit;
      changed.courant[2] *= slightly<double>;
      find_variant("reference").run(changed);
    };
  });
}

void add_to_xgc() {
  using namespace xgc;
  add<Variant>("empty", [](Variant& variant) {
    variant.push = [](const Push& /*push*/, std::span<Particle> /*particles*/) {};
  });
  add<Variant>("slightly_wrong", [](Variant& variant) {
    variant.push = [](const Push& push, std::span<Particle> particles) {
      find_variant("reference")
          .push({push.fields, push.dt * slightly<double>, push.subcycles}, particles);
    };
  });
}

void add_to_idioms() {
  using namespace idioms;
  add<Variant>("empty", [](Variant& variant) {
    std::get<Lookup<double>>(variant.kernels) = [](std::string_view /*idiom*/,
                                                   int /*loop*/) -> BlockKernel<double> {
      return [](const Arrays<double>& /*arrays*/, const Box& /*block*/) {};
    };
  });
  add<Variant>("slightly_wrong", [](Variant& variant) {
    std::get<Lookup<double>>(variant.kernels) = [](std::string_view /*idiom*/,
                                                   int /*loop*/) -> BlockKernel<double> {
      return [](const Arrays<double>& arrays, const Box& block) {
        std::get<Lookup<double>>(find_variant("reference").kernels)("heat3d", 0)(arrays, block);
        const auto [i, j, k] = block.lo;
        arrays.data[next][i + j * arrays.row_pitch + k * arrays.plane_pitch] *= slightly<double>;
      };
    };
  });
}

bool add_all() {
  for (const auto add_to :
       {add_to_iwave, add_to_fmm, add_to_dg, add_to_pic, add_to_xgc, add_to_idioms})
    add_to();
  return true;
}

const bool added = add_all();

}  // namespace
}  // namespace ridgepoint
