// Particles go into one table after another, each with a bounded number of rows from every rank, so
// that no copy of them all is made.
#include "miniapps/xgc_push/output/state.hpp"

#include <bit>

#include "common/app/checkpoint_rows.hpp"

namespace ridgepoint::xgc {
namespace {

constexpr Index rows_of_a_rank = Index{1} << 16U;

using Row = std::array<double, particle_members>;

Identity identity(const Solver& solver) {
  Identity all = solver.config.identity;
  for (const auto& entry : solver.tokamak.identity()) all.push_back(entry);
  return all;
}

}  // namespace

void save(const Solver& solver, const std::filesystem::path& file) {
  const Region region("checkpoint", Region::Kind::io);
  const Comm& comm = solver.comm;
  const HostView<Particle> particles = copy_to_host(solver.particles.all());
  const Index own = std::ssize(particles);
  const Index tables = comm.max(divide_up(own, rows_of_a_rank));
  CheckpointWriter writer(comm, file, identity(solver));
  writer.number("step", static_cast<double>(solver.step));
  writer.number("lost", static_cast<double>(comm.sum(solver.lost)));
  writer.number("particle tables", static_cast<double>(tables));
  for (Index table = 0; table < tables; ++table) {
    std::vector<double> values;
    for (Index n = table * rows_of_a_rank; n < std::min((table + 1) * rows_of_a_rank, own); ++n)
      std::ranges::copy(std::bit_cast<Row>(particles[n]), std::back_inserter(values));
    write_table(comm, writer, fmt::format("particles_{}", table), particle_members, values);
  }
  writer.commit();
}

void restore(Solver& solver, const std::filesystem::path& file) {
  const Region region("restore", Region::Kind::io);
  const Comm& comm = solver.comm;
  const CheckpointReader reader(comm, file, identity(solver));
  solver.step = read_steps_done(comm, reader, file, solver.config.steps);
  const Index lost = read_count(reader, "lost");
  solver.lost = comm.is_root() ? lost : 0;
  const Index tables = read_count(reader, "particle tables");
  for (Index table = 0; table < tables; ++table) {
    const auto values = read_table<double>(reader, fmt::format("particles_{}", table),
                                           particle_members, comm.size(), comm.rank());
    std::vector<Particle> particles;
    for (auto first = values.begin(); first != values.end(); first += particle_members) {
      Row row{};
      std::copy_n(first, particle_members, row.begin());
      particles.push_back(std::bit_cast<Particle>(row));
    }
    solver.particles.append(particles);
  }
  solver.settle();
}

}  // namespace ridgepoint::xgc
