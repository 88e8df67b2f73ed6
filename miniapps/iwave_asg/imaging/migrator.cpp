#include "miniapps/iwave_asg/imaging/migrator.hpp"

#include "common/simd/denormals.hpp"
#include "miniapps/iwave_asg/verify.hpp"

namespace ridgepoint::iwave {
namespace {

/// All that changes in an acoustic solver.
template <class Real>
std::vector<DeviceView<Real>> state_of(const Solver<Real>& solver) {
  std::vector<DeviceView<Real>> arrays;
  for (const Field<Real>& field : solver.fields().values) arrays.push_back(field.values);
  for (const auto& layers : solver.fields().layers) arrays.push_back(layers.damping.memory.values);
  std::erase_if(arrays, [](const DeviceView<Real>& array) { return array.size() == 0; });
  return arrays;
}

/// One shot's way forwards and back. Once it is abandoned, every action returns at once.
template <class Real>
class ShotReversal {
 public:
  ShotReversal(const MigrationTask& shot, const SharedShotSetup<Real>& shared,
               const StoragePlan& plan, const PressureLevels<Real>& levels)
      : shot_(shot),
        shared_(shared),
        segments_(plan.segments),
        levels_(levels),
        background_(shot.problem, shared.material, *shared.variant, shared.tiles) {}

  void advance_to(Index state) {
    background_.couple({});
    run_background(level_of(state));
  }

  void store(std::vector<DeviceView<Real>>& slot) const {
    if (!goes_on) return;
    const Region step("step", Region::Kind::loop);
    const Region region("states");
    const std::vector<DeviceView<Real>> arrays = state_of(background_);
    for (std::size_t n = 0; n < arrays.size(); ++n) {
      if (n == slot.size()) slot.push_back(paged_view<Real>("state", std::ssize(arrays[n])));
      Kokkos::deep_copy(slot[n], arrays[n]);
    }
  }

  /// An empty slot stands for the state at rest.
  void restore(const std::vector<DeviceView<Real>>& slot, Index state) {
    if (!goes_on) return;
    const Region step("step", Region::Kind::loop);
    const Region region("states");
    const std::vector<DeviceView<Real>> arrays = state_of(background_);
    for (std::size_t n = 0; n < arrays.size(); ++n)
      slot.empty() ? clear(arrays[n]) : Kokkos::deep_copy(arrays[n], slot[n]);
    background_.resume_after(level_of(state));
  }

  void reverse(Index segment) {
    if (!goes_on) return;
    levels_.follow(background_);
    run_background(level_of(segment + 1));
    if (goes_on && !adjoint) turn();
    run(
        "adjoint", [&] { return adjoint->level(); }, level_of(segment),
        [&](Index stop) { adjoint->retreat(stop); });
  }

  bool goes_on = true;
  std::vector<Check> checks;
  std::unique_ptr<Adjoint<Real>> adjoint;

 private:
  [[nodiscard]] Index level_of(Index state) const {
    const Problem& problem = shot_.problem;
    return part_begin(problem.lead_in() + problem.last_step(), segments_, state) -
           problem.lead_in();
  }

  void run_background(Index stop) {
    run(
        adjoint ? "recompute" : "forward", [&] { return background_.step(); }, stop,
        [&](Index until) { background_.advance(until); });
  }

  void run(const char* name, const std::function<Index()>& level, Index stop,
           const std::function<void(Index stop)>& sweep) {
    const simd::FlushDenormals flush(thread_count());
    while (goes_on && level() != stop) {
      const Index before = level();
      {
        const Region step("step", Region::Kind::loop);
        const Region region(name);
        sweep(stop);
      }
      goes_on = shot_.goes_on(std::abs(level() - before));
    }
  }

  /// The background has reached its end for the first time, so its traces are complete.
  void turn() {
    const Problem& problem = shot_.problem;
    const Region region("turn");
    checks =
        EnergyBudget(problem, 0).check(background_.step(), energy(problem, background_.fields()));
    goes_on = all_passed(checks);
    if (!goes_on) return;
    const std::vector<Real> modelled = background_.recorders().front().traces();
    background_.recorders().clear();
    std::vector<double> traces(modelled.begin(), modelled.end());
    shot_.residuals(traces);
    adjoint = std::make_unique<Adjoint<Real>>(problem, shared_.material, *shared_.variant,
                                              shared_.tiles, traces, levels_);
  }

  const MigrationTask& shot_;
  const SharedShotSetup<Real>& shared_;
  Index segments_;
  PressureLevels<Real> levels_;
  Solver<Real> background_;
};

}  // namespace

template <class Real>
Migrator<Real>::Migrator(const Problem& problem, const StoragePlan& plan)
    : plan_(plan), levels_(problem.subdomain(), plan.longest_segment), states_(plan.states + 1) {}

template <class Real>
std::optional<std::vector<Check>> Migrator<Real>::add(const MigrationTask& shot,
                                                      const SharedShotSetup<Real>& shared,
                                                      Correlations& sums) {
  ShotReversal<Real> reversal(shot, shared, plan_, levels_);
  reverse_segments(
      plan_.segments, plan_.states,
      {.advance_to = [&](Index state) { reversal.advance_to(state); },
       .store = [&](Index slot) { reversal.store(states_[slot + 1]); },
       .restore = [&](Index slot, Index state) { reversal.restore(states_[slot + 1], state); },
       .reverse = [&](Index segment) { reversal.reverse(segment); }});
  if (!all_passed(reversal.checks)) return reversal.checks;
  if (!reversal.goes_on) return std::nullopt;
  const Region region("image");
  reversal.adjoint->add_to(sums);
  return reversal.checks;
}

template class Migrator<float>;
template class Migrator<double>;

}  // namespace ridgepoint::iwave
