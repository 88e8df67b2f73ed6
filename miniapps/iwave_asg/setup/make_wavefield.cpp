#include "miniapps/iwave_asg/setup/make_wavefield.hpp"

#include <cmath>

#include "common/base/hash.hpp"
#include "common/instrument/region.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/iwave_asg/setup/coefficients.hpp"
#include "miniapps/iwave_asg/setup/footprint.hpp"
#include "miniapps/iwave_asg/setup/layers.hpp"
#include "miniapps/iwave_asg/setup/pml.hpp"

namespace ridgepoint::iwave {
namespace {

template <class Real>
Field<Real> make_array(const Problem& problem, const char* label, int stagger) {
  const Layout layout = array_layout(problem.config, problem.decomposition, problem.comm.rank());
  return make_field<Real>(label, layout, stagger);
}

template <class Real>
AxisTerm<Real> make_term(const Problem& problem, Half half, int axis) {
  const Config& config = problem.config;
  const Box subdomain = problem.subdomain();
  const bool staggered = half == Half::velocity;
  const double scale = -staggered_coefficients(config.radius)[0] * problem.time.dt /
                       config.grid.spacing[axis] * (staggered ? 0.5 : 1);

  const LayerSlots slots = layer_slots(config.grid, subdomain, axis, sizeof(Real));
  std::vector<Real> decays(slots.count);
  std::vector<Real> gains(slots.count);
  for (Index n = 0; n < subdomain.extent(axis); ++n) {
    if (!slots.contains(n)) continue;
    const double index = static_cast<double>(subdomain.lo[axis] + n) + (staggered ? 0.5 : 0);
    const auto [decay, gain] =
        pml_recursion(config, axis, index, problem.bounds.velocity.max, problem.time.dt);
    decays[slots.slot(n)] = static_cast<Real>(decay);
    gains[slots.slot(n)] = static_cast<Real>(gain);
  }
  return {
      static_cast<Real>(scale),
      {slots, copy_to_device("decay", decays), copy_to_device("gain", gains),
       make_field<Real>("memory", memory_layout(slots, subdomain, axis, sizeof(Real)), 6 + axis)}};
}

/// Pressures of up to 1 Pa, and velocities that hold as much energy.
template <class Real>
void fill_with_noise(const Problem& problem, const Wavefield<Real>& w, Component component) {
  const Box whole = box_of(problem.decomposition.points);
  const Index3 corner = problem.subdomain().lo;
  const std::uint64_t key = hash_pair(problem.config.seed, 1000 + static_cast<int>(component));
  const bool zero_on_top = problem.config.grid.free_surface && component != Component::vz;
  const GridSpan<Real> field = w.span(component);
  const GridSpan<Real> buoyancy = w.buoyancy.span();
  const GridSpan<Real> modulus = w.bulk_modulus.span();
  const Box box = box_of(w.points).clipped(2, zero_on_top ? 1 - corner[2] : 0, w.points[2]);
  parallel_points(
      "noise", box, KOKKOS_LAMBDA(Index i, Index j, Index k) {
        const double size = component == Component::pressure
                                ? 1
                                : std::sqrt(double{buoyancy(i, j, k)} / modulus(i, j, k));
        field(i, j, k) = static_cast<Real>(
            size * uniform_noise(key, whole.offset({corner[0] + i, corner[1] + j, corner[2] + k})));
      });
}

}  // namespace

template <class Real>
Material<Real> make_material(const Problem& problem, const ModelBlock& model) {
  const Region region("material");
  const Material<Real> material{make_array<Real>(problem, "bulk_modulus", 4),
                                make_array<Real>(problem, "buoyancy", 5)};
  const Index3 corner = problem.subdomain().lo;
  const Box own = box_of(problem.subdomain().extents());
  const auto fill = [&](const Field<Real>& field, const Box& box, auto value) {
    field.on_host(Access::write, [&](const GridSpan<Real>& values) {
      parallel_rows("material", box, [&](Index j, Index k) {
        for (Index i = 0; i < box.hi[0]; ++i)
          values(i, j, k) =
              static_cast<Real>(value(model.offset({corner[0] + i, corner[1] + j, corner[2] + k})));
      });
    });
  };
  fill(material.bulk_modulus, own,
       [&](Index n) { return model.density[n] * model.velocity[n] * model.velocity[n]; });
  // The last velocities lie between the last nodes and the next, whose buoyancy they need.
  fill(material.buoyancy, {own.lo, own.grown(1).hi}, [&](Index n) { return 1 / model.density[n]; });
  return material;
}

template <class Real>
Wavefield<Real> make_wavefield(const Problem& problem, const Material<Real>& material) {
  const Region region("wavefield");
  Wavefield<Real> w{.points = problem.subdomain().extents(),
                    .radius = problem.config.radius,
                    .pressure = make_array<Real>(problem, "pressure", 3),
                    .bulk_modulus = material.bulk_modulus,
                    .buoyancy = material.buoyancy};
  const std::vector<double> c = staggered_coefficients(w.radius);
  for (int m = 0; m < w.radius; ++m) w.ratio[m] = static_cast<Real>(c[m] / c[0]);
  for (int axis = 0; axis < 3; ++axis) {
    w.velocity[axis] = make_array<Real>(problem, "velocity", axis);
    w.gradient[axis] = make_term<Real>(problem, Half::velocity, axis);
    w.divergence[axis] = make_term<Real>(problem, Half::pressure, axis);
  }
  if (problem.config.initial_noise) {
    for (const Component component : all_components) fill_with_noise(problem, w, component);
  }
  return w;
}

template Material<float> make_material(const Problem&, const ModelBlock&);
template Material<double> make_material(const Problem&, const ModelBlock&);
template Wavefield<float> make_wavefield(const Problem&, const Material<float>&);
template Wavefield<double> make_wavefield(const Problem&, const Material<double>&);

}  // namespace ridgepoint::iwave
