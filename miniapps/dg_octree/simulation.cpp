#include "miniapps/dg_octree/simulation.hpp"

#include "common/parallel/runtime.hpp"
#include "miniapps/dg_octree/setup/first_mesh.hpp"
#include "miniapps/dg_octree/solver/adaptation.hpp"
#include "miniapps/dg_octree/solver/runge_kutta.hpp"

namespace ridgepoint::dg {

TimeAxis time_axis(const TimeConfig& config, double stable_dt) {
  constexpr double most_steps = 1e9;
  TimeAxis axis{config.dt.value_or(config.cfl * stable_dt), config.steps.value_or(0), stable_dt};
  if (config.steps) return axis;
  const double steps = std::ceil(config.end / axis.dt * (1 - 1e-9));
  if (steps > most_steps)
    throw config.where.error(
        "reaching {:g} s would take {:.3g} steps of {:.3g} s, which is too many; lower time.end",
        config.end, steps, axis.dt);
  return {config.end / steps, static_cast<Index>(steps), stable_dt};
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
        first_forest(problem_, config.mesh.level, bytes_an_element(problem_, variant_)));
  }
  make_solver({});
  while (config.adapt.every > 0 && adapt_forest(*solver_, *forest_, false)) make_solver({});
  const double stable_dt = problem_.comm.min(solver_->discretisation().extent().stable_dt);
  axis_ = problem_.comm.together([&] { return time_axis(config.time, stable_dt); });
  make_receivers();
  receivers_->record(*solver_, 0);
  const Integrals initial = integrals(*solver_);
  budget_ = {.initial = initial.energy, .last = initial.energy};
  initial_mass_ = initial.mass;
}

void Simulation::make_solver(std::optional<std::vector<double>> values) {
  solver_.reset();
  if (problem_.config.adapt.every > 0) {
    const auto elements = static_cast<double>(forest_->total());
    require_memory(problem_.comm,
                   elements / problem_.comm.size() * bytes_an_element(problem_, variant_),
                   fmt::format("adapt.max_level: a mesh of {:.0f} elements", elements));
  }
  std::vector<double> none;
  Mesh mesh =
      share_out(problem_, *forest_, values ? *values : none, values ? problem_.element_size() : 0);
  const Region region("operator");
  solver_ = std::make_unique<Solver>(problem_, std::move(mesh), variant_, values);
}

void Simulation::make_receivers() {
  require_room_for_traces(problem_, axis_.steps);
  receivers_ = std::make_unique<Receivers>(problem_, axis_.steps + 1);
  receivers_->attach(solver_->mesh());
}

void Simulation::advance() {
  solver_->step(time(), axis_.dt);
  budget_.supplied += solver_->source_supply(time(), axis_.dt);
  ++step_;
  node_stages_ +=
      static_cast<double>(forest_->total() * problem_.basis.nodes() * std::ssize(runge_kutta));
  receivers_->record(*solver_, step_);
  const Index every = problem_.config.adapt.every;
  if (every > 0 && step_ % every == 0) adapt();
}

void Simulation::adapt() {
  const Region region("adapt");
  if (adapt_forest(*solver_, *forest_, true)) {
    budget_.check_health(*solver_);
    make_solver(problem_.comm.together([&] { return transfer(*solver_, forest_->elements()); }));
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
