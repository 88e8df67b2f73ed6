#include "miniapps/xgc_push/output/describe.hpp"

#include "common/base/text.hpp"
#include "miniapps/xgc_push/solver/solver.hpp"

namespace ridgepoint::xgc {

Description describe(const Config& config, const Tokamak& tokamak, int ranks) {
  const Equilibrium& map = tokamak.equilibrium;
  const Mesh& mesh = tokamak.mesh;
  return {
      {"equilibrium",
       fmt::format(
           "{} x {} flux map; {:.3g} T on the axis (R = {:.3g} m); plasma current {:.3g} MA",
           map.columns + 1, map.rows + 1, toroidal_at(map, map.psi_axis).f / map.axis.r, map.axis.r,
           tokamak.separatrix.current() / 1e6)},
      {"mesh", fmt::format("{} planes, each with {} nodes, {} triangles and an area of {:.9g} m^2",
                           config.planes, mesh.nodes.size(), mesh.triangles.size(), mesh.area())},
      {"potential", config.potential.amplitude == 0
                        ? "none"
                        : fmt::format("amplitude {:g} V, in {}", config.potential.amplitude,
                                      format_count(std::ssize(config.potential.modes), "mode"))},
      {"particles",
       fmt::format("{}, starting with {:g} eV", format_count(config.particles.count, "electron"),
                   config.particles.energy)},
      {"partition", fmt::format("{} of {}", format_count(config.domains, "toroidal domain"),
                                format_count(ranks / config.domains, "rank"))},
      {"time", fmt::format("{}, with {} of {:g} s in a step", format_count(config.steps, "step"),
                           format_count(config.subcycles, "sub-cycle"), config.dt)}};
}

model::Kernel push_model(const Variant& variant, Index particles) {
  return {.name = "push",
          .vectorised = variant.vectorised,
          .working_set = static_cast<double>(particles * sizeof(Particle)),
          .idioms = {{"stream", 1}}};
}

Memory modelled_bytes(const Config& config, const Variant& variant, double nodes, double triangles,
                      int ranks) {
  // A sort on the device makes a second copy.
  const double sort_bytes = variant.runs_on_device() ? sizeof(Particle) + 12 : 4;
  constexpr double bytes_a_triangle = 220;  // with its buckets
  const auto planes = static_cast<double>(divide_up(config.planes, config.domains) + 1);
  const auto particles = static_cast<double>(room_for(config.particles.count, ranks));
  return {.rank = particles * (sizeof(Particle) + sort_bytes) + planes * nodes * sizeof(Index) +
                  bytes_a_triangle * triangles,
          .node = config.planes * nodes * sizeof(NodeValue)};
}

Memory modelled_bytes(const Config& config, const Variant& variant, const Tokamak& tokamak,
                      int ranks) {
  const Mesh& mesh = tokamak.mesh;
  Memory memory = modelled_bytes(config, variant, static_cast<double>(mesh.nodes.size()),
                                 static_cast<double>(mesh.triangles.size()), ranks);
  memory.rank += static_cast<double>(tokamak.equilibrium.cells.size() * sizeof(Bicubic));
  return memory;
}

}  // namespace ridgepoint::xgc
