// Particles go into one table after another, each with a bounded number of rows from every rank, so
// that no copy of them all is made. A row is a particle's eight members, its cell and its species.
#include "miniapps/pic_deposit/output/state.hpp"

#include "common/app/checkpoint_rows.hpp"
#include "miniapps/pic_deposit/output/dense.hpp"

namespace ridgepoint::pic {
namespace {

constexpr Index rows_of_a_rank = Index{1} << 18U;
constexpr Index particle_width = particle_members + 4;
constexpr std::array ledger_names{"particles entered", "particles departed", "particles erased",
                                  "energy entered", "energy left"};
constexpr std::array field_names{"Ex", "Ey", "Ez", "cBx", "cBy", "cBz"};

template <class T>
void save_particles(const Solver<T>& solver, CheckpointWriter& writer) {
  const Comm& comm = solver.problem().comm;
  const Index tables = comm.max(divide_up(solver.particle_count(), rows_of_a_rank));
  writer.number("particle tables", static_cast<double>(tables));
  Index table = 0;
  std::vector<T> values;  // cells and species are below 2^24, which a float holds
  const auto flush = [&] {
    write_table(comm, writer, fmt::format("particles_{}", table++), particle_width, values);
    values.clear();
  };
  solver.for_each_particle([&](const Tile<T>& tile, Index n) {
    const Migrant<T> particle = tile.as_migrant(solver.problem().partition, n);
    values.insert(values.end(), particle.members.begin(), particle.members.end());
    values.insert(values.end(), particle.cell.begin(), particle.cell.end());
    values.push_back(static_cast<T>(particle.species));
    if (std::ssize(values) == rows_of_a_rank * particle_width) flush();
  });
  for (Index left = tables - table; left > 0; --left) flush();
}

template <class T>
void restore_particles(Solver<T>& solver, const CheckpointReader& reader) {
  const Problem& problem = solver.problem();
  const Index tables = read_count(reader, "particle tables");
  for (Index table = 0; table < tables; ++table) {
    const auto values = read_table<T>(reader, fmt::format("particles_{}", table), particle_width,
                                      problem.comm.size(), problem.comm.rank());
    std::vector<Migrant<T>> particles;
    for (auto row = values.begin(); row != values.end(); row += particle_width) {
      Migrant<T> particle{.species = static_cast<std::int32_t>(row[particle_width - 1])};
      std::copy_n(row, particle_members, particle.members.begin());
      std::copy_n(row + particle_members, 3, particle.cell.begin());
      particles.push_back(particle);
    }
    solver.insert(particles);
  }
}

/// Calls `transfer(name, part)` for the memories of each layer, which `grid` holds for this axis.
/// A dataset has the four numbers of a node side by side along x.
template <class T, class Transfer>
void for_each_layer(const Problem& problem, int axis, const Grid<T>& grid, Transfer transfer) {
  const Box& own = problem.partition.own;
  const Box all = box_of(problem.partition.ranks.points);
  const Index margin = problem.config.ring().margin[axis];
  const auto widened = [](const Box& box) {
    return box.with(0, box.lo[0] * source_width, box.hi[0] * source_width);
  };
  for (const Index first : {Index{0}, all.hi[axis] - margin}) {
    const Box layer = all.with(axis, first, first + margin);
    const Box part = intersect(own, layer).relative_to(layer.lo);
    transfer(fmt::format("layer_{}_{}", axis_names[axis], first == 0 ? "low" : "high"),
             FieldPart<T>{widened(layer).extents(),
                          part.empty() ? Box{} : widened(part),
                          {grid[{0, 0, 0}], grid.lattice.row * source_width,
                           grid.lattice.plane * source_width},
                          widened(own.relative_to(layer.lo)).lo});
  }
}

template <class T>
void save_fields(const Solver<T>& solver, CheckpointWriter& writer) {
  const Problem& problem = solver.problem();
  std::vector<double> background = copy_to_vector(solver.fields().background().device);
  writer.field("background", dense_part(problem.partition, background));
  const Grid<T> fields = solver.fields().on_host();
  for (int c = 0; c < field_components; ++c) {
    auto values = component_of<T>(fields, solver.nodes(), c);
    writer.field(field_names[c], dense_part(problem.partition, values));
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (!problem.config.open[axis]) continue;
    std::vector<T> memories(problem.partition.lattice.size * source_width);
    const Grid<T> grid{memories.data(), problem.partition.lattice, source_width};
    solver.fields().layers().copy_memories(axis, grid, true);
    for_each_layer(problem, axis, grid,
                   [&](const auto& name, const auto& part) { writer.field(name, part); });
  }
}

template <class T>
void restore_fields(Solver<T>& solver, const CheckpointReader& reader) {
  const Problem& problem = solver.problem();
  Fields<T>& fields = solver.fields();
  std::vector<double> background(solver.nodes().size());
  reader.field("background", dense_part(problem.partition, background));
  std::ranges::copy(background, fields.background().host.data());
  fields.background().to_device();
  std::vector<T> values(solver.nodes().size());
  const Grid<T> on_host = fields.on_host();
  for (int c = 0; c < field_components; ++c) {
    reader.field(field_names[c], dense_part(problem.partition, values));
    auto value = values.begin();
    for_each_point(solver.nodes(), [&](const Index3& at) { on_host[at][c] = *value++; });
  }
  fields.put();
  for (int axis = 0; axis < 3; ++axis) {
    if (!problem.config.open[axis]) continue;
    const Lattice& lattice = problem.partition.lattice;
    const Mirrored<T> memories(zeroed_view<T>("memories", lattice.size * source_width));
    const Grid<T> grid{memories.host.data(), lattice, source_width};
    for_each_layer(problem, axis, grid,
                   [&](const auto& name, const auto& part) { reader.field(name, part); });
    memories.to_device();
    fields.fill_guards({memories.device.data(), lattice, source_width});
    memories.to_host();
    fields.layers().copy_memories(axis, grid, false);
  }
}

/// A closed box has no use for the last two columns.
Index energy_width(const Config& config) { return config.is_closed() ? 4 : 6; }

/// For a table that every rank keeps whole.
void write_log(const Comm& comm, CheckpointWriter& writer, const char* name, Index width,
               std::vector<double> values) {
  if (!comm.is_root()) values.clear();
  write_table(comm, writer, name, width, values);
}

std::vector<double> read_log(const Comm& comm, const CheckpointReader& reader, const char* name,
                             Index width) {
  auto values = read_table<double>(reader, name, width, 1, comm.rank());
  comm.broadcast(values);
  return values;
}

}  // namespace

template <class T>
void save(const Simulation<T>& simulation, const std::filesystem::path& file) {
  const Region region("checkpoint", Region::Kind::io);
  const Solver<T>& solver = simulation.solver;
  const Problem& problem = solver.problem();
  const Baseline& baseline = simulation.baseline;
  CheckpointWriter writer(problem.comm, file, problem.config.identity);
  writer.number("step", static_cast<double>(simulation.step()));
  writer.number("particles", static_cast<double>(baseline.particles));
  writer.number("density", baseline.density);
  writer.number("largest term", baseline.largest_term);
  writer.number("gauss residual", baseline.gauss_residual);
  const Ledger ledger = solver.ledger();
  for (std::size_t n = 0; n < ledger_names.size() && !problem.config.is_closed(); ++n)
    writer.number(ledger_names[n], ledger.*Ledger::members[n]);
  save_fields(solver, writer);
  save_particles(solver, writer);
  const Index width = energy_width(problem.config);
  std::vector<double> log;
  for (const auto& [step, energies] : simulation.log.rows) {
    const std::array row{static_cast<double>(step), energies.electric, energies.magnetic,
                         energies.kinetic,          energies.entered,  energies.left};
    log.insert(log.end(), row.begin(), row.begin() + width);
  }
  write_log(problem.comm, writer, "energies", width, log);
  if (!simulation.beams.rows.empty())
    write_log(problem.comm, writer, "beams", BeamLog::width, simulation.beams.rows);
  writer.commit();
}

template <class T>
void restore(Simulation<T>& simulation, const std::filesystem::path& file) {
  const Region region("restore", Region::Kind::io);
  Solver<T>& solver = simulation.solver;
  const Problem& problem = solver.problem();
  Baseline& baseline = simulation.baseline;
  const CheckpointReader reader(problem.comm, file, problem.config.identity);
  Ledger ledger;
  for (std::size_t n = 0; n < ledger_names.size() && !problem.config.is_closed(); ++n)
    reader.number(ledger_names[n], ledger.*Ledger::members[n]);
  solver.resume(read_steps_done(problem.comm, reader, file, problem.config.steps), ledger);
  baseline.particles = read_count(reader, "particles");
  reader.number("density", baseline.density);
  reader.number("largest term", baseline.largest_term);
  reader.number("gauss residual", baseline.gauss_residual);
  restore_fields(solver, reader);
  restore_particles(solver, reader);
  const Index width = energy_width(problem.config);
  const std::vector<double> log = read_log(problem.comm, reader, "energies", width);
  for (auto first = log.begin(); first != log.end(); first += width) {
    std::array<double, 6> row{};
    std::copy_n(first, width, row.begin());
    simulation.log.rows.push_back(
        {static_cast<Index>(row[0]), {row[1], row[2], row[3], row[4], row[5]}});
  }
  if (reader.has_dataset("beams"))
    simulation.beams.rows = read_log(problem.comm, reader, "beams", BeamLog::width);
}

template void save(const Simulation<float>&, const std::filesystem::path&);
template void save(const Simulation<double>&, const std::filesystem::path&);
template void restore(Simulation<float>&, const std::filesystem::path&);
template void restore(Simulation<double>&, const std::filesystem::path&);

}  // namespace ridgepoint::pic
