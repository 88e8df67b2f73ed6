// push_particles() as a variant of xgc_push.
#include "exercises/harness/adapter.hpp"

#include "exercises/push/task.hpp"
#include "miniapps/xgc_push/kernels/variant.hpp"

namespace ridgepoint::exercise {
namespace {

using xgc::Particle;

/// For each sub-cycle, as in the miniapp's own --verify.
constexpr double tolerance = 1e-10;

void run_push(const xgc::Push& push, std::span<Particle> particles) {
  if (xgc::push_particles == nullptr)
    reject("the kernel defines neither push_particles() nor launch_push()");
  xgc::push_particles(push.fields, particles, push.dt, push.subcycles);
}

void run_launch(const xgc::DevicePush& push, const DeviceView<Particle>& particles) {
  xgc::launch_push(push.fields, particles, push.dt, push.subcycles);
}

constexpr std::array members{"state.r", "state.turn", "state.z", "state.v"};

/// In units that make each member's errors comparable with 1.
std::vector<double> states_of(std::span<const Particle> particles, double planes, double speed) {
  std::vector<double> states;
  for (const Particle& particle : particles) {
    const auto [r, turn, z, v] = particle.state;
    states.insert(states.end(), {r, turn / planes, z, v / speed});
  }
  return states;
}

template <class Push>
void compare(const Push& push, std::span<const Particle> before,
             std::span<const Particle> particles, std::span<const Particle> expected) {
  const double speed = std::sqrt(std::abs(2 * xgc::charge_over_mass * before.front().energy));
  const auto states = [&](std::span<const Particle> some) {
    return states_of(some, push.fields.planes, speed);
  };
  const auto name = [&](Index n) {
    return fmt::format("particle {} of {}{}", n, particles.size(),
                       expected[n].is_lost() ? ", which meets the wall" : "");
  };
  const auto place = [&](Index n) {
    const std::array units{"", " / planes", "", " / speed"};
    return fmt::format("{}{} of {}", members[n % 4], units[n % 4], name(n / 4));
  };
  judge<double>({states(before), states(particles), states(expected),
                 tolerance * static_cast<double>(push.subcycles), place, 1});
  for (Index n = 0; n < std::ssize(particles); ++n) {
    if (particles[n].is_lost() != expected[n].is_lost())
      reject("lose() is called for the wrong particles|first at " + name(n));
    if (particles[n].id != expected[n].id || particles[n].mu != expected[n].mu)
      reject("the kernel changes more of a particle than its state|first at " + name(n));
  }
}

void check_push(const xgc::Push& push, std::span<Particle> particles) {
  watch();
  const std::vector before(particles.begin(), particles.end());
  std::vector expected = before;
  xgc::find_variant("reference").push(push, expected);
  run_push(push, particles);
  compare(push, before, particles, expected);
}

void check_launch(const xgc::DevicePush& push, const DeviceView<Particle>& particles) {
  if (particles.size() == 0) return;
  watch_all_threads();
  const std::vector<Particle> before = copy_to_vector(particles);
  const DeviceView<Particle> expected = copy_to_device("expected", before);
  xgc::find_variant("reference").launch(push, expected);
  run_launch(push, particles);
  compare(push, before, copy_to_vector(particles), copy_to_vector(expected));
}

template <bool checked>
bool add_variant() {
  xgc::Variant variant{.name = variant_name<checked>,
                       .description = variant_description<checked>,
                       .sorted = xgc::wants_sorted_particles};
  if (xgc::launch_push != nullptr) {
    variant.launch = checked ? check_launch : run_launch;
  } else {
    variant.push = checked ? check_push : run_push;
  }
  return xgc::register_variant(variant);
}

const std::array registered{add_variant<false>(), add_variant<true>()};

}  // namespace
}  // namespace ridgepoint::exercise
