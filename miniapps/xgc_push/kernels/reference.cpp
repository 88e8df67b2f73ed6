// One particle at a time, with a full search for each foot in each stage.
#include "common/parallel/loops.hpp"
#include "miniapps/xgc_push/kernels/step.hpp"
#include "miniapps/xgc_push/kernels/variant.hpp"

namespace ridgepoint::xgc {
namespace {

template <class AnyPush>
KOKKOS_INLINE_FUNCTION void push_one(const AnyPush& push, Particle& particle) {
  State<double>& state = particle.state;
  for (Index cycle = 0; cycle < push.subcycles && !particle.is_lost(); ++cycle) {
    state = stepped(push.fields, state, particle.mu, push.dt);
    if (push.fields.search.find({state.r, state.z}) == no_triangle) particle.lose();
  }
}

void push_each(const Push& push, std::span<Particle> particles) {
  for (Particle& particle : particles) push_one(push, particle);
}

void launch_each(const DevicePush& push, const DeviceView<Particle>& particles) {
  parallel_range(
      "reference", std::ssize(particles), KOKKOS_LAMBDA(Index n) { push_one(push, particles(n)); });
}

const bool registered = register_variant(
    {.name = "reference",
     .description = "pushes one particle at a time, with a full triangle search in each RK4 stage",
     .rung = 0,
     .vectorised = false,
     .push = push_each,
     .launch = launch_each});

}  // namespace
}  // namespace ridgepoint::xgc
