#include "miniapps/iwave_asg/shot.hpp"

#include <algorithm>

#include "common/app/driver.hpp"
#include "common/app/progress.hpp"
#include "common/simd/denormals.hpp"
#include "miniapps/iwave_asg/output/state.hpp"
#include "miniapps/iwave_asg/output/traces.hpp"
#include "miniapps/iwave_asg/setup/tiles.hpp"

namespace ridgepoint::iwave {
namespace {

/// Steps between checks of the energy. One costs a few steps.
constexpr Index health_period = 600;

/// The first multiple of `period` after `step`; never, if the period is 0.
Index next_multiple(Index step, Index period) {
  return period == 0 ? most_steps : round_up(step + 1, period);
}

/// Null unless the task is Born modelling.
template <class Real>
std::unique_ptr<Background<Real>> background_for(Solver<Real>& solver, const Problem& problem,
                                                 const SharedShotSetup<Real>& shared,
                                                 const Variant& variant, const Tiles& tiles) {
  if (problem.config.task != Task::born) return nullptr;
  return std::make_unique<Background<Real>>(problem, shared.material, shared.contrast, variant,
                                            tiles, solver);
}

}  // namespace

template <class Real>
Shot<Real>::Shot(Problem problem, const SharedShotSetup<Real>& shared)
    : problem_(std::move(problem)),
      shared_(shared),
      identity_(identify(problem_, shared.material_checksum)),
      solver_(problem_, shared.material, *shared.variant, shared.tiles),
      background_(background_for(solver_, problem_, shared, *shared.variant, shared.tiles)),
      snapshots_(problem_, solver_.fields()),
      budget_(problem_, problem_.config.initial_noise ? energy(problem_, solver_.fields()) : 0) {}

template <class Real>
Index Shot<Real>::restore(const std::filesystem::path& checkpoint) {
  return restore_state(checkpoint, identity_, problem_, solver_, background_.get(), snapshots_);
}

template <class Real>
ShotResult Shot<Real>::run(const std::filesystem::path& folder, CheckpointClock& clock,
                           const std::function<void(Index)>& report) {
  advance_untimed(folder, "lead_in", 0);
  const Index first = step();
  std::optional<simd::FlushDenormals> flush(std::in_place, thread_count());
  const auto assess_loop = [&](const LoopEnd& end) {
    flush.reset();
    return assess(step() - first, end.seconds);
  };
  const auto write = [&] {
    advance_untimed(folder, "run_out", problem_.last_step());
    if (!solver_.recorders().empty()) write_traces(folder, problem_, solver_.recorders());
  };
  const TimeLoop loop{.first = first,
                      .last = problem_.time.steps,
                      .advance = [&](Index /*step*/) { return advance(folder); },
                      .after_step = [&](bool saving) { return after_step(folder, saving); },
                      .save =
                          [&](const auto& file) {
                            save_state(file, identity_, problem_, solver_, background_.get(),
                                       snapshots_);
                          }};
  return Driver<ShotResult>{shared_.sample, loop,
                            assess_loop,    write,
                            shared_.verify, [&] { return compare_with_reference(); }}
      .run(LoopSetting{problem_.comm, folder, clock, report});
}

/// One sweep, which stops wherever something is due. A kernel that is known to be wrong takes one
/// step, and must not write anything.
template <class Real>
Index Shot<Real>::advance(const std::filesystem::path& folder) {
  const Index last = shared_.sample.last_step(step(), problem_.time.steps);
  solver_.advance(
      std::min({last, snapshots_.next_level(step()), next_multiple(step(), health_period),
                next_multiple(step(), problem_.config.checkpoint.every)}));
  if (step() == last && shared_.sample.passed()) snapshots_.take(folder, step());
  return step();
}

template <class Real>
bool Shot<Real>::after_step(const std::filesystem::path& folder, bool saving) {
  if (saving || step() % health_period == 0) {
    const Region region("health");
    if (!all_passed(check_energy(energy(problem_, solver_.fields())))) return false;
  }
  snapshots_.take(folder, step());
  return true;
}

template <class Real>
void Shot<Real>::advance_untimed(const std::filesystem::path& folder, const char* name,
                                 Index stop) {
  if (step() >= stop) return;
  const Region region(name);
  const simd::FlushDenormals flush(thread_count());
  while (step() < stop) {
    solver_.advance(std::min(stop, snapshots_.next_level(step())));
    snapshots_.take(folder, step());
  }
}

/// A scattered field grows with the perturbation, so it only has to be finite.
template <class Real>
std::vector<Check> Shot<Real>::check_energy(double of_solver) {
  const bool is_scattered = background_ && std::isfinite(of_solver);
  return budget_.check(step(),
                       is_scattered ? energy(problem_, background_->solver().fields()) : of_solver);
}

template <class Real>
ShotResult Shot<Real>::assess(Index steps_taken, double seconds) {
  const Region region("checks");
  ShotResult result{step(), steps_taken, seconds};
  result.energy = energy(problem_, solver_.fields());
  result.checksum = checksum(problem_, solver_.fields());
  result.checks = check_energy(result.energy);
  result.fingerprint = fingerprint(problem_, solver_.fields());
  result.fingerprint_tolerance = round_off_after<Real>(problem_.lead_in() + step()) *
                                 std::max(budget_.sqrt_energy_bound(), std::sqrt(result.energy));
  if (!all_passed(result.checks)) result.failure = blow_up_message(problem_, step());
  return result;
}

template <class Real>
Check Shot<Real>::compare_with_reference() const {
  const Region region("verify");
  const Variant& variant = find_variant("reference");
  const Tiles tiles = choose_tiles(problem_, variant);
  Solver<Real> reference(problem_, shared_.material, variant, tiles);
  const auto background = background_for(reference, problem_, shared_, variant, tiles);
  const simd::FlushDenormals flush(thread_count());
  Progress progress("reference step", 0, step(), shared_.shows_progress);
  while (reference.step() < step()) {
    reference.advance(step());
    progress.update(std::max<Index>(reference.step(), 0));
  }
  return compare(problem_, solver_, reference);
}

template class Shot<float>;
template class Shot<double>;

}  // namespace ridgepoint::iwave
