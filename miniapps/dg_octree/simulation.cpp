#include "miniapps/dg_octree/simulation.hpp"

#include <numeric>

#include "common/base/text.hpp"
#include "common/parallel/runtime.hpp"
#include "miniapps/dg_octree/setup/first_mesh.hpp"
#include "miniapps/dg_octree/solver/adaptation.hpp"
#include "miniapps/dg_octree/solver/runge_kutta.hpp"

namespace ridgepoint::dg {
namespace {

constexpr Index octant_width = 5;  // in a checkpoint: tree, level and cell

std::vector<Index> row_numbers(Index first, Index count) {
  std::vector<Index> rows(count);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

std::string medium_identity(const Solver& solver) {
  return solver.problem().windows.empty() ? "from the deck" : format_hash(medium_checksum(solver));
}

}  // namespace

TimeAxis time_axis(const TimeConfig& config, double stable_dt) {
  constexpr double most_steps = 1e9;
  TimeAxis axis{config.dt.value_or(config.cfl * stable_dt), config.steps.value_or(0), stable_dt};
  if (config.steps) return axis;
  const double steps = std::ceil(config.end / axis.dt * (1 - 1e-9));
  if (steps > most_steps)
    throw config.where.error("{:g} s would take {:.3g} steps of {:.3g} s", config.end, steps,
                             axis.dt);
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
  const Index own = divide_up(std::ssize(problem_.receivers), problem_.comm.size());
  require_memory(
      problem_.comm,
      24.0 * static_cast<double>(own * problem_.sizes.unknowns) * static_cast<double>(axis_.steps),
      problem_.config.receivers_where.text + ": recording every step");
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
    budget_.look(*solver_);
    make_solver(problem_.comm.together([&] { return transfer(*solver_, forest_->elements()); }));
    receivers_->attach(solver_->mesh());
    budget_.rebase(*solver_);
  }
  mesh_seconds_ += region.elapsed();
}

std::vector<Check> Simulation::look() {
  const Region region("health");
  receivers_->flush();
  budget_.look(*solver_);
  return budget_.checks(*solver_);
}

void Simulation::save(const std::filesystem::path& checkpoint) {
  const Region region("checkpoint");
  const Mesh& mesh = solver_->mesh();
  receivers_->flush();
  CheckpointWriter writer(problem_.comm, checkpoint, problem_.config.identity);
  for (const auto& [name, value] : {std::pair("step", static_cast<double>(step_)),
                                    {"dt", axis_.dt},
                                    {"stable_dt", axis_.stable_dt},
                                    {"elements", static_cast<double>(mesh.total)},
                                    {"initial_energy", budget_.initial},
                                    {"largest_rise", budget_.largest_rise},
                                    {"initial_mass", initial_mass_}})
    writer.number(name, value);
  writer.text("medium", medium_identity(*solver_));
  const std::vector<Index> rows = row_numbers(mesh.first, mesh.size());
  std::vector<double> values;
  for (const Octant& box : mesh.elements) {
    for (const int number : {box.tree, box.level, box.cell[0], box.cell[1], box.cell[2]})
      values.push_back(number);
  }
  writer.table<double>("octants", {mesh.total, octant_width, rows, values});
  values = solver_->values();
  writer.table<double>("state", {mesh.total, problem_.element_size(), rows, values});
  if (!problem_.receivers.empty()) {
    values = receivers_->table(step_ + 1);
    writer.table<double>("traces",
                         {std::ssize(problem_.receivers), (step_ + 1) * problem_.sizes.unknowns,
                          receivers_->rows(), values});
  }
  writer.commit();
}

void Simulation::restore(const std::filesystem::path& checkpoint) {
  const Comm& comm = problem_.comm;
  const CheckpointReader reader(comm, checkpoint, problem_.config.identity);
  const auto number = [&](const char* name) {
    double value = 0;
    reader.number(name, value);
    return value;
  };
  step_ = static_cast<Index>(number("step"));
  const double dt = number("dt");
  const double stable_dt = number("stable_dt");
  comm.together([&] {
    axis_ = time_axis(problem_.config.time, stable_dt);
    if (std::abs(axis_.dt / dt - 1) < 1e-12 && axis_.steps >= step_) return;
    throw bad_input(
        "--restart: '{}' is at step {} with dt = {} s, but this deck has {} steps of {} s; use "
        "that run's `time`",
        checkpoint.string(), step_, dt, axis_.steps, axis_.dt);
  });

  const auto total = static_cast<Index>(number("elements"));
  const Index first = part_begin(total, comm.size(), comm.rank());
  const std::vector<Index> rows =
      row_numbers(first, part_begin(total, comm.size(), comm.rank() + 1) - first);
  std::vector<double> values(rows.size() * octant_width);
  reader.table<double>("octants", {total, octant_width, rows, values});
  const std::vector<int> whole(values.begin(), values.end());
  std::vector<Octant> elements;
  for (auto row = whole.begin(); row != whole.end(); row += octant_width)
    elements.push_back({row[0], row[1], {row[2], row[3], row[4]}});
  forest_ = std::make_unique<Forest>(comm, problem_.trees, elements);
  values.resize(rows.size() * problem_.element_size());
  reader.table<double>("state", {total, problem_.element_size(), rows, values});
  make_solver(std::move(values));
  std::string medium;
  reader.text("medium", medium);
  if (medium != medium_identity(*solver_))
    throw comm.shared(bad_input("--restart: a material's file has changed since '{}' was written",
                                checkpoint.string()));

  make_receivers();
  if (!problem_.receivers.empty()) {
    const Index width = (step_ + 1) * problem_.sizes.unknowns;
    std::vector<double> traces(receivers_->rows().size() * width);
    reader.table<double>("traces",
                         {std::ssize(problem_.receivers), width, receivers_->rows(), traces});
    receivers_->restore(traces);
  }
  budget_ = {.initial = number("initial_energy"),
             .last = integrals(*solver_).energy,
             .largest_rise = number("largest_rise")};
  initial_mass_ = number("initial_mass");
}

}  // namespace ridgepoint::dg
