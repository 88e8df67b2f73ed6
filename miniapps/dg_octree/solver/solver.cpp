#include "miniapps/dg_octree/solver/solver.hpp"

#include "common/base/ricker.hpp"
#include "miniapps/dg_octree/exchange/ghosts.hpp"
#include "miniapps/dg_octree/kernels/access.hpp"
#include "miniapps/dg_octree/kernels/mortar.hpp"
#include "miniapps/dg_octree/kernels/work.hpp"
#include "miniapps/dg_octree/setup/solutions.hpp"
#include "miniapps/dg_octree/solver/runge_kutta.hpp"

namespace ridgepoint::dg {

Solver::Solver(const Problem& problem, Mesh mesh, const Variant& variant,
               std::optional<std::span<const double>> values)
    : problem_(problem),
      mesh_(std::move(mesh)),
      variant_(variant),
      discretisation_(problem, mesh_, variant.lanes),
      op_(discretisation_.op()),
      state_("state", discretisation_.batches() * op_.batch_size()),
      change_("change", discretisation_.batches() * op_.batch_size()),
      traces_("traces", discretisation_.layout().size()),
      next_traces_("traces", discretisation_.layout().size()),
      scratch_("scratch", std::max(variant.scratch(op_, discretisation_.batches()),
                                   thread_count() * mortar_scratch(op_))) {
  problem.comm.together([&] { set_state(values); });
  for (const Probe& probe : own_probes(problem.basis, mesh_, problem.sources))
    forcings_.push_back(forcing(probe));
  work_ = mortar_work(op_) *
          static_cast<double>(std::ranges::count(mesh_.across, Across::Kind::finer, &Across::kind));
  for (Index element = 0; element < mesh_.size(); ++element) {
    const Work work = element_work(op_, op_.batches[element / op_.lanes]);
    work_ = {work_.flops + work.flops, work_.bytes + work.bytes};
  }
}

void Solver::step(double time, double dt) {
  for (std::size_t s = 0; s < runge_kutta.size(); ++s) {
    const Region region("stage");
    region.declare(work_);
    const double keep = runge_kutta[(s + 1) % runge_kutta.size()].a;
    run_stage(time + runge_kutta[s].c * dt, stage(dt, runge_kutta[s].b, keep));
  }
}

// The state and its change are read and written. Neighbours' traces come in runs of a face.
model::Kernel Solver::kernel_model() const {
  const double state = 8.0 * static_cast<double>(mesh_.size() * op_.batch_size()) / op_.lanes;
  return {.name = "stage",
          .vectorised = op_.lanes > 1,
          .working_set = work_.bytes - 2 * state,
          .idioms = {{"stream", 1}},
          .streams = 4 + faces};
}

void Solver::run_stage(double time, Stage stage) {
  GhostExchange ghosts(discretisation_.ghost_route(), discretisation_.layout(), op_.lanes,
                       traces_.data());
  add_sources(time, stage.dt);
  set_exact_faces(time);
  run_mortars(discretisation_.mortar_phases().inner);
  const std::span inner(discretisation_.element_phases().inner);
  const Index slices = problem_.comm.size() > 1 ? 4 : 1;
  for (Index slice = 0; slice < slices; ++slice) {
    run_elements(stage, {inner.begin() + part_begin(std::ssize(inner), slices, slice),
                         inner.begin() + part_begin(std::ssize(inner), slices, slice + 1)});
    ghosts.progress();
  }
  ghosts.finish();
  run_mortars(discretisation_.mortar_phases().outer);
  run_elements(stage, discretisation_.element_phases().outer);
  std::swap(traces_, next_traces_);
}

void Solver::run_mortars(std::span<const Index> batches) const {
  if (batches.empty()) return;
  const Region region("mortars");
  dg::run_mortars(op_, batches, traces_.data(), scratch_.data());
}

void Solver::run_elements(Stage stage, std::span<const Index> batches) const {
  if (batches.empty()) return;
  const Region region("elements");
  stage.batches = batches;
  variant_.run(stage);
}

void Solver::add_sources(double time, double dt) const {
  for (const Forcing& forcing : forcings_) {
    const double amount = dt * ricker(forcing.source->frequency, time - forcing.source->delay);
    const Lane change = lane_of(change_, forcing.element);
    for (Index n = 0; n < change.count; ++n) change[n] += amount * forcing.slopes[n];
  }
}

double Solver::source_supply(double time, double dt) const {
  double sum = 0;
  for (const Forcing& forcing : forcings_) {
    double most = 0;
    for (const RungeKuttaStage& each : runge_kutta)
      most = std::max(most, std::abs(ricker(forcing.source->frequency,
                                            time + each.c * dt - forcing.source->delay)));
    sum += dt * most * forcing.norm;
  }
  return sum;
}

void Solver::set_exact_faces(double time) const {
  const std::span exact = discretisation_.exact_faces();
  if (exact.empty()) return;
  const Region region("boundary");
  const Index lanes = op_.lanes;
  specialise(op_.equation, [&]<class Eq> {
    for_each_with<Solution>(problem_, std::ssize(exact), [&](Index n, const Solution& solution) {
      const Index element = exact[n].face / faces;
      const auto face = static_cast<int>(exact[n].face % faces);
      const Batch& batch = op_.batches[element / lanes];
      for (Index a = 0; a < op_.face_size(); ++a) {
        const Index node = op_.face_nodes[face * op_.face_size() + a];
        const auto wave = Eq::outgoing(
            load<double, Eq::sizes.unknowns>(solution.at(exact[n].positions[a], time).data()),
            negated(outward_normal<Eq>(batch, face, node, element % lanes, lanes)),
            load<double, Eq::sizes.couplings>(batch.couplings[face].at(a) + element % lanes,
                                              lanes));
        store(wave, traces_.data() + exact[n].offset + a * Eq::sizes.waves * lanes, lanes);
      }
    });
  });
}

Lane Solver::lane_of(const Buffer<double>& array, Index element) const {
  return {array.data() + element / op_.lanes * op_.batch_size() + element % op_.lanes, op_.lanes,
          problem_.element_size()};
}

std::vector<double> Solver::values() const {
  std::vector<double> all;
  all.reserve(mesh_.size() * problem_.element_size());
  for (Index element = 0; element < mesh_.size(); ++element) {
    for (const double value : state(element)) all.push_back(value);
  }
  return all;
}

Stage Solver::stage(double dt, double advance, double keep) const {
  return {op_,
          {},
          dt,
          advance,
          keep,
          state_.data(),
          change_.data(),
          traces_.data(),
          next_traces_.data(),
          scratch_.data()};
}

/// A point source acts on the first unknowns, whose inverse mass is the first.
Solver::Forcing Solver::forcing(const Probe& probe) const {
  const Sizes& sizes = problem_.sizes;
  Forcing result{&problem_.config.sources[probe.number], probe.element,
                 std::vector<double>(problem_.element_size()), 0};
  for (Index node = 0; node < op_.nodes(); ++node) {
    const double inverse_mass =
        discretisation_.inverse_masses(probe.element, node)[0] / problem_.basis.weight(node);
    for (int c = 0; c < sizes.waves; ++c) {
      const double share = probe.weights[node] * result.source->strength[c];
      result.slopes[node * sizes.unknowns + c] = share * inverse_mass;
      result.norm += share * share * inverse_mass;
    }
  }
  result.norm = std::sqrt(result.norm);
  return result;
}

void Solver::set_state(std::optional<std::span<const double>> values) {
  const Index size = problem_.element_size();
  for_each_with<Solution>(problem_, mesh_.size(), [&](Index element, const Solution& solution) {
    std::vector<double> initial(values ? 0 : size);
    if (!values) solution.in(mesh_.elements[element], 0, initial);
    const double* next = values ? &(*values)[element * size] : initial.data();
    for (double& value : state(element)) value = *next++;
  });
  const Stage no_change = stage(0, 0, 0);
  specialise(op_.equation, [&]<class Eq> {
    parallel_tasks("traces", discretisation_.batches(),
                   [&](Index batch) { put_traces<Eq>(no_change, batch); });
  });
  std::swap(traces_, next_traces_);
}

}  // namespace ridgepoint::dg
