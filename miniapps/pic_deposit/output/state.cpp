// Particles go into one table after another, each with a bounded number of rows from every rank, so
// that no copy of them all is made. A row is a particle's eight members, its cell and its species.
#include "miniapps/pic_deposit/output/state.hpp"

#include "common/app/checkpoint_rows.hpp"
#include "common/parallel/sparse_exchange.hpp"
#include "miniapps/pic_deposit/output/dense.hpp"

namespace ridgepoint::pic {
namespace {

constexpr Index rows_of_a_rank = Index{1} << 18U;
constexpr Index particle_width = particle_members + 4;
constexpr Index energy_width = 4;
constexpr std::array field_names{"Ex", "Ey", "Ez", "cBx", "cBy", "cBz"};

template <class T>
void save_particles(const Solver<T>& solver, CheckpointWriter& writer) {
  const Comm& comm = solver.problem().comm;
  const Plasma<T>& plasma = solver.plasma();
  const Index tables = comm.max(divide_up(plasma.size(), rows_of_a_rank));
  writer.number("particle tables", static_cast<double>(tables));
  auto tile = plasma.tiles().begin();
  Index n = 0;
  std::vector<T> values;  // cells and species are below 2^24, which a float holds
  for (Index table = 0; table < tables; ++table) {
    values.clear();
    while (tile != plasma.tiles().end() && std::ssize(values) < rows_of_a_rank * particle_width) {
      if (n == tile->size()) {
        ++tile, n = 0;
        continue;
      }
      const Migrant<T> particle = plasma.as_migrant(*tile, n++);
      values.insert(values.end(), particle.members.begin(), particle.members.end());
      values.insert(values.end(), particle.cell.begin(), particle.cell.end());
      values.push_back(static_cast<T>(particle.species));
    }
    write_table(comm, writer, fmt::format("particles_{}", table), particle_width, values);
  }
}

template <class T>
void restore_particles(Solver<T>& solver, const CheckpointReader& reader) {
  const Problem& problem = solver.problem();
  const Index tables = read_count(reader, "particle tables");
  for (Index table = 0; table < tables; ++table) {
    const auto values = read_table<T>(reader, fmt::format("particles_{}", table), particle_width,
                                      problem.comm.size(), problem.comm.rank());
    Messages<Migrant<T>> messages;
    for (auto row = values.begin(); row != values.end(); row += particle_width) {
      Migrant<T> particle{.species = static_cast<std::int32_t>(row[particle_width - 1])};
      std::copy_n(row, particle_members, particle.members.begin());
      std::copy_n(row + particle_members, 3, particle.cell.begin());
      messages[problem.partition.ranks.owner(particle.home())].push_back(particle);
    }
    solver.plasma().insert(joined(sparse_exchange(problem.comm, messages)));
  }
}

}  // namespace

template <class T>
void save(const Simulation<T>& simulation, const std::filesystem::path& file) {
  const Region region("checkpoint", Region::Kind::io);
  const Solver<T>& solver = simulation.solver;
  const Problem& problem = solver.problem();
  Baseline baseline = simulation.baseline;
  CheckpointWriter writer(problem.comm, file, problem.config.identity);
  writer.number("step", static_cast<double>(simulation.step));
  writer.number("particles", static_cast<double>(baseline.particles));
  writer.number("density", baseline.density);
  writer.number("largest term", baseline.largest_term);
  writer.number("gauss residual", baseline.gauss_residual);
  writer.field("background", dense_part(problem.partition, baseline.background));
  const Grid<T> fields = solver.fields_on_host();
  for (int c = 0; c < field_components; ++c) {
    auto values = component_of<T>(fields, solver.nodes(), c);
    writer.field(field_names[c], dense_part(problem.partition, values));
  }
  save_particles(solver, writer);
  std::vector<double> log;
  for (const auto& [step, energies] : simulation.log.rows) {
    if (problem.comm.is_root())
      log.insert(log.end(), {static_cast<double>(step), energies.electric, energies.magnetic,
                             energies.kinetic});
  }
  write_table(problem.comm, writer, "energies", energy_width, log);
  writer.commit();
}

template <class T>
void restore(Simulation<T>& simulation, const std::filesystem::path& file) {
  const Region region("restore", Region::Kind::io);
  Solver<T>& solver = simulation.solver;
  const Problem& problem = solver.problem();
  Baseline& baseline = simulation.baseline;
  const CheckpointReader reader(problem.comm, file, problem.config.identity);
  simulation.step = read_steps_done(problem.comm, reader, file, problem.config.steps);
  baseline.particles = read_count(reader, "particles");
  reader.number("density", baseline.density);
  reader.number("largest term", baseline.largest_term);
  reader.number("gauss residual", baseline.gauss_residual);
  baseline.background.resize(solver.nodes().size());
  reader.field("background", dense_part(problem.partition, baseline.background));
  std::vector<T> values(solver.nodes().size());
  const Grid<T> fields = solver.fields_on_host();
  for (int c = 0; c < field_components; ++c) {
    reader.field(field_names[c], dense_part(problem.partition, values));
    auto value = values.begin();
    for_each_point(solver.nodes(), [&](const Index3& at) { fields[at][c] = *value++; });
  }
  solver.put_fields();
  restore_particles(solver, reader);
  auto log = read_table<double>(reader, "energies", energy_width, 1, problem.comm.rank());
  problem.comm.broadcast(log);
  for (auto row = log.begin(); row != log.end(); row += energy_width)
    simulation.log.rows.push_back({static_cast<Index>(row[0]), {row[1], row[2], row[3]}});
}

template void save(const Simulation<float>&, const std::filesystem::path&);
template void save(const Simulation<double>&, const std::filesystem::path&);
template void restore(Simulation<float>&, const std::filesystem::path&);
template void restore(Simulation<double>&, const std::filesystem::path&);

}  // namespace ridgepoint::pic
