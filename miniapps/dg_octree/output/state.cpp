// A simulation in a checkpoint. Its rows are in an order that does not depend on the ranks.
#include "common/app/checkpoint_rows.hpp"
#include "common/base/hash.hpp"
#include "common/base/text.hpp"
#include "miniapps/dg_octree/simulation.hpp"

namespace ridgepoint::dg {
namespace {

constexpr Index octant_width = 5;  // tree, level and cell

std::string medium_identity(const Solver& solver) {
  const Problem& problem = solver.problem();
  const bool is_in_deck = problem.windows.empty() && problem.material_of_tree.empty();
  return is_in_deck ? "from the deck" : format_hash(medium_checksum(solver));
}

/// Of the elements' clusters, which the order of the rows rests on.
std::string cluster_identity(const Comm& comm, const Mesh& mesh) {
  std::uint64_t sum = 0;
  for (Index e = 0; e < mesh.size(); ++e) sum += hash_pair(mesh.ids[e], mesh.roles[e].cluster);
  return format_hash(comm.sum(sum));
}

/// The step was shortened a little, so that the run would land on its first `time.end`. It is kept
/// for another end too.
TimeAxis continued_axis(const TimeConfig& config, const TimeAxis& so_far) {
  const double share = so_far.dt / config.dt.value_or(config.cfl * so_far.stable_dt);
  if ((config.dt && config.steps) || share > 1 + 1e-8 ||
      share < 1 - 1 / static_cast<double>(std::max<Index>(so_far.steps, 1)))
    return time_axis(config, so_far.stable_dt);
  TimeConfig kept = config;
  kept.dt = so_far.dt;
  return {so_far.dt, time_axis(kept, so_far.stable_dt).steps, so_far.stable_dt};
}

/// Writes or reads a table. `row(n)` is the place of the values of this rank's n-th, of which there
/// may be fewer than `width`.
template <class File, class Row>
void carry_table(File& file, const std::string& name, const TableRows& rows, Index width, Row row) {
  constexpr bool reads = std::is_same_v<File, const CheckpointReader>;
  if (rows.total == 0) return;
  std::vector<double> values(rows.numbers.size() * width);
  const TablePart<double> part{rows.total, width, rows.numbers, values};
  if (reads) file.template table<double>(name, part);
  for (Index n = 0; n < std::ssize(rows.numbers); ++n) {
    double* stored = &values[n * width];
    for (double& value : Lane(row(n))) {
      if constexpr (reads) {
        value = *stored++;
      } else {
        *stored++ = value;
      }
    }
  }
  if (!reads) file.template table<double>(name, part);
}

/// A fluid's row holds only its own four unknowns for each node.
template <class File>
void carry_state(File& file, const Solver& solver, const ElementValues& state) {
  const Problem& problem = solver.problem();
  const TableRows rows = table_rows(problem.comm, solver.mesh());
  carry_table(file, "state", rows, state.nodes * problem.sizes.unknowns,
              [&](Index n) { return state[rows.elements[n]]; });
  for (int axis = 0; axis < 3; ++axis) {
    const TableRows damped = table_rows(problem.comm, solver.mesh(), [&](Index e) {
      return state.memory(e, axis).count > 0 ? 1 : 0;
    });
    carry_table(file, fmt::format("layer memory {}", axis_names[axis]), damped,
                state.nodes * 2 * problem.sizes.waves,
                [&](Index n) { return state.memory(damped.elements[n], axis); });
  }
}

template <class File>
void carry_seams(File& file, Solver& solver) {
  const Problem& problem = solver.problem();
  for (Seam& seam : solver.seams()) {
    const std::span sent = seam.sent_faces();
    const TableRows rows = table_rows(problem.comm, solver.mesh(), [&](Index e) {
      return std::ranges::lower_bound(sent, faces * (e + 1)) -
             std::ranges::lower_bound(sent, faces * e);
    });
    const Mirrored history(seam.history());
    history.to_host();
    carry_table(file, fmt::format("seam {} to {}", seam.sender, seam.reader), rows,
                Seam::width * problem.basis.n * problem.basis.n * problem.sizes.unknowns,
                [&](Index n) {
                  const std::span starts = seam.starts();
                  return Lane{history.host.data() + Seam::width * starts[n], 1,
                              Seam::width * (starts[n + 1] - starts[n])};
                });
    history.to_device();
    seam.send();
  }
}

/// This rank's equal share of them.
std::vector<Octant> read_octants(const Comm& comm, const CheckpointReader& reader) {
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
  return elements;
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
                                    {"elements", static_cast<double>(forest_->total())},
                                    {"initial_energy", budget_.initial},
                                    {"largest_rise", budget_.largest_rise},
                                    {"most_energy", budget_.most},
                                    {"clusters", static_cast<double>(mesh.clusters)},
                                    {"initial_mass", initial_mass_}})
    writer.number(name, value);
  writer.text("medium", medium_identity(*solver_));
  writer.text("cluster checksum", cluster_identity(problem_.comm, mesh));
  std::vector<double> values;
  const std::vector<Octant> leaves = forest_->leaves();
  for (const Octant& box : leaves) {
    for (const int number : {box.tree, box.level, box.cell[0], box.cell[1], box.cell[2]})
      values.push_back(number);
  }
  writer.table<double>("octants", {forest_->total(), octant_width,
                                   row_numbers(forest_->first_leaf(), std::ssize(leaves)), values});
  carry_state(writer, *solver_, solver_->state_on_host());
  carry_seams(writer, *solver_);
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
    axis_ = continued_axis(problem_.config.time, {dt, step_, stable_dt});
    if (std::abs(axis_.dt / dt - 1) < 1e-12 && axis_.steps >= step_) return;
    throw bad_input(
        "--restart: '{}' is at step {} with dt = {} s, but this deck has {} steps of {} s; use the "
        "same `time` settings as that run",
        checkpoint.string(), step_, dt, axis_.steps, axis_.dt);
  });

  forest_ = std::make_unique<Forest>(comm, problem_.trees, read_octants(comm, reader));
  // Those of older releases have neither clusters nor layers.
  const bool has_clusters = !stored_identity(comm, checkpoint, resolution_entry).empty();
  make_solver(ClusterSteps{
      has_clusters ? static_cast<int>(std::clamp(number("clusters"), 1.0, 64.0)) : 1, stable_dt});
  std::string medium;
  reader.text("medium", medium);
  if (medium != medium_identity(*solver_))
    throw comm.shared(
        bad_input("--restart: a material's file has changed since '{}' was written; restore the "
                  "file, or start again with --overwrite",
                  checkpoint.string()));

  if (has_clusters) {
    std::string stored;
    reader.text("cluster checksum", stored);
    if (stored != cluster_identity(comm, solver_->mesh()))
      throw comm.shared(
          bad_input("--restart: this build puts the elements of '{}' into other clusters; restart "
                    "with the build that wrote it",
                    checkpoint.string()));
  }
  solver_->set_state([&](const ElementValues& state) { carry_state(reader, *solver_, state); });
  carry_seams(reader, *solver_);

  make_receivers();
  if (!problem_.receivers.empty()) {
    const Index width = (step_ + 1) * problem_.sizes.unknowns;
    std::vector<double> traces(receivers_->rows().size() * width);
    reader.table<double>("traces",
                         {std::ssize(problem_.receivers), width, receivers_->rows(), traces});
    receivers_->restore(traces);
  }
  budget_ = {.initial = number("initial_energy"), .largest_rise = number("largest_rise")};
  budget_.rebase(*solver_);
  if (has_clusters) budget_.most = number("most_energy");
  initial_mass_ = number("initial_mass");
}

}  // namespace ridgepoint::dg
