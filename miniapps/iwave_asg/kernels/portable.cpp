// portable: for a GPU, where a half step is bound by the traffic to the device's memory.
//
// `reference` reads 2 R planes for the z derivative at every point, and writes the pressure three
// times. Here each thread marches along z with those planes' values in a queue of registers, so
// that each is loaded once. All loads of a point come before its stores, so that they can be in
// flight together.
#include "common/parallel/marching.hpp"
#include "common/parallel/short_vector.hpp"
#include "miniapps/iwave_asg/kernels/imaging_point.hpp"
#include "miniapps/iwave_asg/kernels/physics.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"
#include "miniapps/iwave_asg/kernels/wavefield.hpp"

namespace ridgepoint::iwave {
namespace {

template <int radius, Half half, class Real, class Pending = NoCorrelation>
struct Column {
  static constexpr bool is_velocity = half == Half::velocity;

  /// The imaging condition takes one point at a time.
  static constexpr int lanes = std::is_same_v<Pending, NoCorrelation> ? lanes_in_a_load<Real> : 1;
  using Value = ShortVector<Real, lanes>;

  /// A point's difference is between this neighbour and the next.
  static constexpr int behind = is_velocity ? 0 : -1;

  Wavefield<Real> w;
  Box box;
  Pending pending{};

  /// The field that is differenced along an axis. The six arrays share their pitches, so one offset
  /// serves them all.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Real* source(int axis) const {
    return (is_velocity ? w.pressure : w.velocity[axis]).span().origin;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Index3& first, int steps) const {
    const Index row = w.pressure.row_pitch;
    const Index plane = w.pressure.plane_pitch;
    const LaneRange own = LaneRange::within(box, first[0]);
    Index at = first[0] + first[1] * row + first[2] * plane;
    const auto in_x = [&](int m) { return Value::load(source(0) + at, behind + m); };
    const auto in_y = [&](int m) { return Value::load(source(1) + at + (behind + m) * row); };
    const auto in_z = [&](int m) { return Value::load(source(2) + at + (behind + m) * plane); };
    RegisterQueue<Value, 2 * radius> queue;
    const auto queued = [&](int m) { return queue[m + radius - 1]; };
    for (int m = 1 - radius; m < radius; ++m) queue.push(in_z(m));
    for (int n = 0; n < steps; ++n, at += plane) {
      const Index3 point{first[0], first[1], first[2] + n};
      queue.push(in_z(radius));
      update(
          point, own, at,
          {staggered_difference<radius>(w.ratio, in_x), staggered_difference<radius>(w.ratio, in_y),
           staggered_difference<radius>(w.ratio, queued)});
      correlate_point(pending, point, queued(0)[0]);
    }
  }

  /// Across y and z, all lanes have the same damping.
  template <int axis>
  KOKKOS_FORCEINLINE_FUNCTION static Value stretched(const Value& plain,
                                                     const Damping<Real>& damping, Index3 point,
                                                     LaneRange own) {
    if (!damping.slots.contains(point[axis])) return plain;
    const Index slot = point[axis] = damping.slots.slot(point[axis]);
    Real* const stored = &damping.memory(point[0], point[1], point[2]);
    Value memory = Value::load(stored);
    const Value result =
        absorb(plain, memory, Value(damping.decay(slot)), Value(damping.gain(slot)));
    memory.store(stored, own);
    return result;
  }

  /// A layer across x may end between two lanes.
  KOKKOS_FORCEINLINE_FUNCTION static Value stretched_in_x(Value differences,
                                                          const Damping<Real>& damping,
                                                          const Index3& point, LaneRange own) {
    const LayerSlots& slots = damping.slots;
    if (point[0] >= slots.low_end && point[0] + lanes <= slots.high_begin) return differences;
    Real* const row = &damping.memory(0, point[1], point[2]);
    const auto for_each_slot = [&](auto task) {
      RIDGEPOINT_UNROLL(4)
      for (int lane = 0; lane < lanes; ++lane) {
        if (own.contains(lane) && slots.contains(point[0] + lane))
          task(lane, slots.slot(point[0] + lane));
      }
    };
    Value memory{};
    for_each_slot([&](int lane, Index slot) { memory.values[lane] = row[slot]; });
    for_each_slot([&](int lane, Index slot) {
      differences.values[lane] =
          absorb(differences[lane], memory.values[lane], damping.decay(slot), damping.gain(slot));
      row[slot] = memory[lane];
    });
    return differences;
  }

  KOKKOS_FORCEINLINE_FUNCTION std::array<Value, 3> in_layers(
      const Index3& point, LaneRange own, const std::array<Value, 3>& plain) const {
    const auto& terms = is_velocity ? w.gradient : w.divergence;
    return {stretched_in_x(plain[0], terms[0].damping, point, own),
            stretched<1>(plain[1], terms[1].damping, point, own),
            stretched<2>(plain[2], terms[2].damping, point, own)};
  }

  KOKKOS_FORCEINLINE_FUNCTION void update(const Index3& point, LaneRange own, Index at,
                                          const std::array<Value, 3>& plain) const {
    const auto of = [&](const Field<Real>& field) { return field.span().origin + at; };
    if constexpr (is_velocity) {
      const Real* const b = of(w.buoyancy);
      const Value here = Value::load(b);
      const std::array ahead{Value::load(b, 1), Value::load(b + w.pressure.row_pitch),
                             Value::load(b + w.pressure.plane_pitch)};
      const std::array old{Value::load(of(w.velocity[0])), Value::load(of(w.velocity[1])),
                           Value::load(of(w.velocity[2]))};
      const std::array<Value, 3> differences = in_layers(point, own, plain);
      RIDGEPOINT_UNROLL(3)
      for (int axis = 0; axis < 3; ++axis) {
        next_velocity(old[axis], here, ahead[axis], Value(w.gradient[axis].scale),
                      differences[axis])
            .store(of(w.velocity[axis]), own);
      }
    } else {
      const Value modulus = Value::load(of(w.bulk_modulus));
      Value p = Value::load(of(w.pressure));
      const std::array<Value, 3> differences = in_layers(point, own, plain);
      for (int axis = 2; axis >= 0; --axis)
        p = next_pressure(p, modulus, Value(w.divergence[axis].scale), differences[axis]);
      p.store(of(w.pressure), own);
    }
  }
};

template <class Kernel>
void march(const char* label, const Kernel& kernel) {
  parallel_marches<2, Kernel::lanes, 2>(label, kernel.box, kernel);
}

const bool registered = register_variant(
    {.name = "portable",
     .description = "is for a GPU: each thread marches along z with a queue of registers",
     .rung = 90,
     .on_device = true,
     .system = {sweep_by_marches<float>, sweep_by_marches<double>},
     .correlates = true},
    []<class Real>(const Wavefield<Real>& w, const Sweep& sweep) {
      specialise(w.radius, sweep.first, [&]<int radius, Half half> {
        if constexpr (half == Half::velocity) {
          using Correlating = Column<radius, half, Real, Correlation<Real>>;
          if (w.pending != nullptr)
            return march("adjoint", Correlating{w, sweep.boxes[0], *w.pending});
        }
        march("portable", Column<radius, half, Real>{w, sweep.boxes[0]});
      });
      sweep.finished(0, sweep.boxes[0]);
    });

}  // namespace
}  // namespace ridgepoint::iwave
