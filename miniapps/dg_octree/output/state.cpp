// A simulation in a checkpoint. Its rows follow the Morton curve, so any ranks can read them.
#include "common/app/checkpoint_rows.hpp"
#include "common/base/text.hpp"
#include "miniapps/dg_octree/simulation.hpp"

namespace ridgepoint::dg {
namespace {

constexpr Index octant_width = 5;  // tree, level and cell

std::string medium_identity(const Solver& solver) {
  return solver.problem().windows.empty() ? "from the deck" : format_hash(medium_checksum(solver));
}

}  // namespace

void Simulation::save(const std::filesystem::path& checkpoint) {
  const Region region("checkpoint", Region::Kind::io);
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
  step_ = read_count(reader, "step");
  const double dt = number("dt");
  const double stable_dt = number("stable_dt");
  comm.together([&] {
    axis_ = time_axis(problem_.config.time, stable_dt);
    if (std::abs(axis_.dt / dt - 1) < 1e-12 && axis_.steps >= step_) return;
    throw bad_input(
        "--restart: '{}' is at step {} with dt = {} s, but this deck has {} steps of {} s; use the "
        "same `time` settings as that run",
        checkpoint.string(), step_, dt, axis_.steps, axis_.dt);
  });

  const Index total = read_count(reader, "elements");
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
    throw comm.shared(
        bad_input("--restart: a material's file has changed since '{}' was written; restore the "
                  "file, or start again with --overwrite",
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
