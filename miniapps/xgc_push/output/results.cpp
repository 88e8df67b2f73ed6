#include "miniapps/xgc_push/output/results.hpp"

#include "miniapps/xgc_push/output/orbits.hpp"

namespace ridgepoint::xgc {
namespace {

constexpr int results_format = 1;
constexpr Index particles_at_once = Index{1} << 16U;

/// Each rank gives its own rows, which follow those of the rank before.
template <class T>
void write_rows(hdf5::Writer& writer, const std::string& name, hdf5::Shape shape,
                const std::string& unit, Index rows, const std::vector<T>& values) {
  shape.insert(shape.begin(), writer.comm().sum(rows));
  writer.write(name, shape, unit, hdf5::select_slab(shape, writer.comm().exscan(rows), rows),
               values);
}

void write_mesh(hdf5::Writer& writer, const Tokamak& tokamak) {
  std::vector<double> places;
  std::vector<double> flux;
  std::vector<Index> corners;
  if (writer.comm().is_root()) {
    for (const Place& node : tokamak.mesh.nodes) {
      places.insert(places.end(), {node.r, node.z});
      flux.push_back(tokamak.equilibrium.normalised_flux(node));
    }
    for (const Triangle& triangle : tokamak.mesh.triangles)
      corners.insert(corners.end(), triangle.corners.begin(), triangle.corners.end());
  }
  write_rows(writer, "nodes", {2}, "m", std::ssize(flux), places);
  write_rows(writer, "flux", {}, "", std::ssize(flux), flux);
  write_rows(writer, "triangles", {3}, "", std::ssize(corners) / 3, corners);
}

/// A domain's ranks share its planes.
void write_fields(hdf5::Writer& writer, const Solver& solver) {
  const Domains& domains = solver.domains;
  const Index nodes = std::ssize(solver.tokamak.mesh.nodes);
  const auto plane = [&](int rank) {
    return part_begin(domains.own_planes, domains.within.size(), rank);
  };
  const Index first = plane(domains.within.rank());
  const Index planes = plane(domains.within.rank() + 1) - first;
  std::vector<double> values(planes * nodes);
  const HostView<Index> charge = copy_to_host(solver.charge.values());
  std::ranges::transform(span_of(charge).subspan(first * nodes, values.size()), values.begin(),
                         [](Index sum) { return static_cast<double>(sum) / charge_unit; });
  write_rows(writer, "charge", {nodes}, "particles", planes, values);
  std::ranges::transform(
      std::span(solver.fields.values.data() + (domains.first_plane + first) * nodes, values.size()),
      values.begin(), &NodeValue::potential);
  write_rows(writer, "potential", {nodes}, "V", planes, values);
}

void write_orbits(hdf5::Writer& writer, const Solver& solver) {
  const Config& config = solver.config;
  const Index first = part_begin(config.orbits, solver.comm.size(), solver.comm.rank());
  const Index end = part_begin(config.orbits, solver.comm.size(), solver.comm.rank() + 1);
  std::vector<double> values;
  for (Index id = first; id < end; ++id)
    std::ranges::copy(trace_orbit(solver, id), std::back_inserter(values));
  write_rows(writer, "orbits", {orbit_samples(config), orbit_columns}, "m, rad, m, m/s",
             end - first, values);
  writer.attribute("orbit_interval", static_cast<double>(orbit_stride(config)) * config.dt);
}

void write_particles(hdf5::Writer& writer, const Solver& solver) {
  const HostView<Particle> particles = copy_to_host(solver.particles.all());
  const Index own = std::ssize(particles);
  const hdf5::Shape shape{solver.comm.sum(own), 6};
  const Index before = solver.comm.exscan(own);
  writer.create<double>("particles", shape, "1, m, rad, m, m/s, J/T");
  const Index most = solver.comm.max(own);
  for (Index first = 0; first < most; first += particles_at_once) {
    std::vector<double> values;
    for (Index n = first; n < std::min(first + particles_at_once, own); ++n) {
      const Particle& particle = particles[n];
      const State<double>& at = particle.state;
      values.insert(values.end(), {particle.id, at.r, at.turn * solver.fields.spacing, at.z, at.v,
                                   -elementary_charge * particle.mu});
    }
    writer.fill<double>("particles",
                        hdf5::select_slab(shape, before + first, std::ssize(values) / shape[1]),
                        values);
  }
}

}  // namespace

void write_results(const Solver& solver, const std::filesystem::path& file) {
  const Region region("output", Region::Kind::io);
  const Config& config = solver.config;
  hdf5::Writer writer(solver.comm, file, "xgc_push results", results_format);
  writer.attribute("time", static_cast<double>(solver.step * config.subcycles) * config.dt);
  write_mesh(writer, solver.tokamak);
  if (config.output_fields) write_fields(writer, solver);
  if (config.orbits > 0) write_orbits(writer, solver);
  if (config.output_particles) write_particles(writer, solver);
  writer.commit();
}

}  // namespace ridgepoint::xgc
