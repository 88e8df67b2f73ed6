#include "miniapps/dg_octree/simulation.hpp"

#include "common/deck/time_steps.hpp"
#include "common/parallel/runtime.hpp"
#include "miniapps/dg_octree/setup/first_mesh.hpp"
#include "miniapps/dg_octree/solver/adaptation.hpp"
#include "miniapps/dg_octree/solver/runge_kutta.hpp"

namespace ridgepoint::dg {

TimeAxis time_axis(const TimeConfig& config, double stable_dt) {
  TimeAxis axis{config.dt.value_or(config.cfl * stable_dt), config.steps.value_or(0), stable_dt};
  if (config.steps) return axis;
  const double steps = std::ceil(config.end / axis.dt * (1 - 1e-9));
  return {config.end / steps, checked_steps(steps, axis.dt, config.where), stable_dt};
}

Simulation::Simulation(const Problem& problem, const Variant& variant,
                       const std::optional<std::filesystem::path>& checkpoint)
    : problem_(problem), variant_(variant) {
  const Region region("setup");
  if (checkpoint) {
    restore(*checkpoint);
  } else {
    start();
  }
}

/// With adaptation, the mesh first closes in on the initial state.
void Simulation::start() {
  const Config& config = problem_.config;
  {
    const Region region("forest");
    forest_ = std::make_unique<Forest>(
        first_forest(problem_, config.mesh.level, bytes_per_element(problem_, variant_)));
  }
  do {
    make_solver({});
    solver_->start();
  } while (config.adapt.every > 0 && adapt_forest(*solver_, *forest_, false));
  const double stable_dt = cluster_steps_.count > 1
                               ? cluster_steps_.longest
                               : problem_.comm.min(solver_->discretisation().extent().stable_dt);
  axis_ = problem_.comm.together([&] { return time_axis(config.time, stable_dt); });
  make_receivers();
  receivers_->record(*solver_, 0);
  const Integrals initial = integrals(*solver_);
  budget_ = {.initial = initial.energy, .last = initial.energy, .allowed = initial.energy};
  initial_mass_ = initial.mass;
}

void Simulation::make_solver(std::optional<ClusterSteps> steps, ElementRows* rows) {
  solver_.reset();
  if (problem_.config.adapt.every > 0) {
    const auto elements = static_cast<double>(forest_->total());
    require_memory(problem_.comm,
                   elements / problem_.comm.size() * bytes_per_element(problem_, variant_),
                   fmt::format("adapt.max_level: a mesh of {:.0f} elements", elements));
  }
  SharedMesh shared = share_out(problem_, *forest_, steps, rows);
  cluster_steps_ = shared.steps;
  Index element_steps = 0;
  for (const Role& role : shared.mesh.roles)
    element_steps += Index{1} << (shared.steps.count - 1 - role.cluster);
  elements_ = problem_.comm.sum(shared.mesh.size());
  element_steps_ = problem_.comm.sum(element_steps);
  const Region region("operator");
  solver_ = std::make_unique<Solver>(problem_, std::move(shared.mesh), variant_,
                                     problem_.config.adapt.every > 0 ? &cache_ : nullptr);
}

void Simulation::make_receivers() {
  require_room_for_traces(problem_, axis_.steps);
  receivers_ = std::make_unique<Receivers>(problem_, axis_.steps + 1);
  receivers_->attach(solver_->mesh());
}

/// The seams have a past of zeros, which is right only for a run that starts from rest.
void Simulation::advance() {
  const bool lacks_a_past =
      cluster_steps_.count > 1 && budget_.initial > 0 && step_ < Seam::samples - 1;
  lacks_a_past ? solver_->step_together(time(), axis_.dt) : solver_->step(time(), axis_.dt);
  const Index element_steps =
      lacks_a_past ? elements_ << (cluster_steps_.count - 1) : element_steps_;
  budget_.supplied += solver_->source_supply(time(), axis_.dt);
  ++step_;
  node_stages_ +=
      static_cast<double>(element_steps * problem_.basis.nodes() * std::ssize(runge_kutta));
  receivers_->record(*solver_, step_);
  const Index every = problem_.config.adapt.every;
  if (every > 0 && step_ % every == 0) adapt();
}

void Simulation::adapt() {
  const Region region("adapt");
  if (adapt_forest(*solver_, *forest_, true)) {
    budget_.check_health(*solver_);
    ElementRows rows =
        problem_.comm.together([&] { return transfer(*solver_, forest_->elements()); });
    make_solver(cluster_steps_, &rows);
    solver_->set_state([&](const ElementValues& state) { take_rows(rows, state); });
    receivers_->attach(solver_->mesh());
    budget_.rebase(*solver_);
  }
  mesh_seconds_ += region.elapsed();
}

std::vector<Check> Simulation::check_health() {
  const Region region("health");
  receivers_->flush();
  budget_.check_health(*solver_);
  return budget_.checks(*solver_);
}

}  // namespace ridgepoint::dg
