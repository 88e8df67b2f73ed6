#include "miniapps/iwave_asg/shot.hpp"

#include <algorithm>

#include "common/app/progress.hpp"
#include "common/base/text.hpp"
#include "common/simd/denormals.hpp"
#include "miniapps/iwave_asg/output/state.hpp"
#include "miniapps/iwave_asg/output/traces.hpp"
#include "miniapps/iwave_asg/setup/tiles.hpp"

namespace ridgepoint::iwave {
namespace {

/// Steps between looks at the energy. A look costs a few steps.
constexpr Index health_period = 600;

/// The first multiple of `period` after `step`; never, if the period is 0.
Index next_multiple(Index step, Index period) {
  return period == 0 ? most_steps : round_up(step + 1, period);
}

}  // namespace

template <class Real>
Shot<Real>::Shot(Problem problem, const Equipment<Real>& equipment)
    : problem_(std::move(problem)),
      equipment_(equipment),
      identity_(identify(problem_, equipment.material_checksum)),
      solver_(problem_, make_wavefield(problem_, equipment.material), *equipment.variant,
              equipment.tiles),
      snapshots_(problem_),
      budget_(problem_, problem_.config.initial_noise ? energy(problem_, solver_.wavefield()) : 0) {
}

template <class Real>
Index Shot<Real>::restore(const std::filesystem::path& checkpoint) {
  return restore_state(checkpoint, identity_, problem_, solver_, snapshots_);
}

template <class Real>
ShotResult Shot<Real>::run(const std::filesystem::path& folder, CheckpointClock& clock,
                           const std::function<void(Index)>& report) {
  ShotResult result;
  advance_untimed(folder, "lead_in", 0);
  const Index first_step = step();
  problem_.comm.barrier();
  {
    const simd::FlushDenormals flush(thread_count());
    for (bool going = true; going && step() < problem_.time.steps;) {
      const Region region("step");
      going = advance(folder, clock, result);
      report(step());
      result.seconds += region.elapsed();
    }
  }
  result.steps_taken = step() - first_step;
  assess(result);
  if (!result.finished()) return result;

  advance_untimed(folder, "run_out", problem_.last_step());
  if (!solver_.recorders().empty()) write_traces(folder, problem_, solver_.recorders());
  if (equipment_.verify) result.checks.push_back(compare_with_reference());
  if (!all_passed(result.checks)) result.failure = differs_from_reference;
  return result;
}

template <class Real>
bool Shot<Real>::advance(const std::filesystem::path& folder, CheckpointClock& clock,
                         ShotResult& result) {
  using Due = CheckpointClock::Due;
  const Index last = problem_.time.steps;
  const Index snapshot = snapshots_.next_level(step());
  const Index look = next_multiple(step(), health_period);
  solver_.advance(
      std::min({last, snapshot, look, next_multiple(step(), problem_.config.checkpoint.every)}));
  // A kernel that is known to be wrong must not write anything.
  if (!equipment_.sample.passed()) return false;

  const Due due = step() < last ? clock.poll(step()) : Due::nothing;
  // A checkpoint of a solution that has blown up would only replace a good one.
  if (step() < last && (step() == look || due != Due::nothing)) {
    const Region region("health");
    if (!all_passed(budget_.check(step(), energy(problem_, solver_.wavefield())))) return false;
  }
  snapshots_.take(folder, solver_.wavefield(), step());
  if (due != Due::nothing) {
    save_state(folder / checkpoint_name, identity_, problem_, solver_, snapshots_);
    clock.saved();
  }
  if (due == Due::save_and_stop) result.stopped = clock.stop_message(step(), last);
  return due != Due::save_and_stop;
}

template <class Real>
void Shot<Real>::advance_untimed(const std::filesystem::path& folder, const char* name,
                                 Index stop) {
  if (step() >= stop) return;
  const Region region(name);
  const simd::FlushDenormals flush(thread_count());
  while (step() < stop) {
    solver_.advance(std::min(stop, snapshots_.next_level(step())));
    snapshots_.take(folder, solver_.wavefield(), step());
  }
}

template <class Real>
void Shot<Real>::assess(ShotResult& result) {
  const Region region("checks");
  result.step = step();
  result.energy = energy(problem_, solver_.wavefield());
  result.checksum = checksum(problem_, solver_.wavefield());
  result.checks = budget_.check(step(), result.energy);
  result.fingerprint = fingerprint(problem_, solver_.wavefield());
  result.fingerprint_tolerance =
      round_off_after<Real>(problem_.lead_in() + step()) * budget_.sqrt_energy_bound();
  if (!all_passed(result.checks)) {
    result.failure = fmt::format(
        "the solution blew up by step {} of {}; lower time.dt (up to {:g} s is safe), or "
        "the sources' amplitude if it overflows",
        step(), problem_.time.steps, round_down_digits(problem_.time.limits.safe, 4));
  }
  equipment_.sample.add_to(result);
}

template <class Real>
Check Shot<Real>::compare_with_reference() const {
  const Region region("verify");
  const Variant& variant = find_variant("reference");
  Solver<Real> reference(problem_, make_wavefield(problem_, equipment_.material), variant,
                         choose_tiles(problem_, variant));
  const simd::FlushDenormals flush(thread_count());
  Progress progress("reference step", 0, step(), equipment_.shows_progress);
  while (reference.step() < step()) {
    reference.advance(step());
    progress.update(std::max<Index>(reference.step(), 0));
  }
  return compare(problem_, solver_, reference);
}

template class Shot<float>;
template class Shot<double>;

}  // namespace ridgepoint::iwave
