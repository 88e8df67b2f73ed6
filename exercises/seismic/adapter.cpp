// The two half steps as a variant of iwave_asg. Each thread takes a slab of planes.
#include "exercises/harness/adapter.hpp"

#include "exercises/seismic/task.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"
#include "miniapps/iwave_asg/kernels/wavefield.hpp"

namespace ridgepoint::exercise {
namespace {

using iwave::Sweep;
using Wavefield = iwave::Wavefield<float>;

/// Sums in any order stay below it, and half precision does not.
constexpr double tolerance = 3e-6;

bool is_on_device() { return &runs_on_device != nullptr && runs_on_device; }

Wave wave_of(const Wavefield& w) {
  Wave wave{.pressure = w.pressure.span().origin,
            .bulk_modulus = w.bulk_modulus.span().origin,
            .buoyancy = w.buoyancy.span().origin,
            .row = w.pressure.row_pitch,
            .plane = w.pressure.plane_pitch};
  for (int m = 0; m < radius; ++m) wave.weights[m] = w.ratio[m];
  for (int axis = 0; axis < 3; ++axis) {
    if (w.radius != radius || w.gradient[axis].damping.slots.count > 0)
      refuse("scheme.order: 10 and boundaries.pml_points: 0");
    wave.velocity[axis] = w.velocity[axis].span().origin;
    wave.velocity_scale[axis] = w.gradient[axis].scale;
    wave.pressure_scale[axis] = w.divergence[axis].scale;
  }
  return wave;
}

void half_step(const Wavefield& w, const Sweep& sweep) {
  const Wave wave = wave_of(w);
  const Box& box = sweep.boxes[0];
  const auto update = sweep.first == iwave::Half::velocity ? update_velocity : update_pressure;
  if (is_on_device()) return update(wave, box);
  const Index slabs = std::min<Index>(thread_count(), box.extent(2));
  parallel_tasks("half_step", slabs, [&](Index n) { update(wave, box.part(2, slabs, n)); });
}

/// Item n of an array, with its halos.
Index3 point_of(const Field<float>& field, Index n) {
  const Index corner = field.origin - radius * (1 + field.row_pitch + field.plane_pitch);
  const Index in_plane = (n - corner) % field.plane_pitch;
  return {in_plane % field.row_pitch - radius, in_plane / field.row_pitch - radius,
          (n - corner) / field.plane_pitch - radius};
}

void check_half_step(const Wavefield& w, const Sweep& sweep) {
  watch_all_threads();
  const std::array fields{&w.velocity[0], &w.velocity[1], &w.velocity[2],
                          &w.pressure,    &w.buoyancy,    &w.bulk_modulus};
  const std::array names{"velocity[0]", "velocity[1]", "velocity[2]",
                         "pressure",    "buoyancy",    "bulk_modulus"};
  std::vector<Mirrored<float>> arrays;
  std::vector<Trial<float>> trials;
  for (const auto* field : fields) {
    arrays.emplace_back(field->values).to_host();
    trials.emplace_back(span_of(arrays.back().host));
  }
  std::get<iwave::SweepFunction<float>>(iwave::find_variant("reference").sweep)(
      w, {sweep.first, sweep.boxes, sweep.tiles, [](Index /*stage*/, const Box& /*block*/) {}});
  for (std::size_t f = 0; f < fields.size(); ++f) {
    arrays[f].to_host();
    trials[f].expect();
    arrays[f].to_device();
  }
  half_step(w, sweep);
  for (const auto& array : arrays) array.to_host();
  const Box& box = sweep.boxes[0];
  for (std::size_t f = 0; f < fields.size(); ++f) {
    trials[f].judge(tolerance, [&](Index n) {
      const auto [i, j, k] = point_of(*fields[f], n);
      return fmt::format(
          "{}(i = {}, j = {}, k = {}), in a box from ({}, {}, {}) up to ({}, {}, {})", names[f], i,
          j, k, box.lo[0], box.lo[1], box.lo[2], box.hi[0], box.hi[1], box.hi[2]);
    });
  }
}

template <bool checked>
bool add_variant() {
  return iwave::register_variant(
      {.name = variant_name<checked>,
       .description = variant_description<checked>,
       .on_device = is_on_device(),
       .loops = iwave::Loops::rows},
      []<class Real>(const iwave::Wavefield<Real>& w, const Sweep& sweep) {
        if constexpr (std::is_same_v<Real, float>) {
          (checked ? check_half_step : half_step)(w, sweep);
          sweep.finished(0, sweep.boxes[0]);
        } else {
          refuse("scheme.precision: single");
        }
      });
}

const std::array registered{add_variant<false>(), add_variant<true>()};

}  // namespace
}  // namespace ridgepoint::exercise
