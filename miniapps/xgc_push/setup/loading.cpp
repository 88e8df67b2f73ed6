#include "miniapps/xgc_push/setup/loading.hpp"

#include "common/base/hash.hpp"
#include "miniapps/xgc_push/kernels/invariants.hpp"

namespace ridgepoint::xgc {
namespace {

/// Numbers from 0 up to 1.
struct Draws {
  std::uint64_t stream;
  std::uint64_t count = 0;

  double next() { return uniform_fraction(stream, count++); }
};

/// Uniform in volume, which grows as R^2, if it falls in both the plasma and the mesh.
std::optional<Place> try_a_place(const Tokamak& tokamak, Draws& draws) {
  const Separatrix& edge = tokamak.separatrix;
  const Place at{
      std::sqrt(std::lerp(edge.low.r * edge.low.r, edge.high.r * edge.high.r, draws.next())),
      std::lerp(edge.low.z, edge.high.z, draws.next())};
  if (tokamak.search.find(at) == no_triangle || !edge.encloses(at)) return std::nullopt;
  return at;
}

Launch draw_launch(const Tokamak& tokamak, const ParticlesConfig& config, Index id) {
  Draws draws{hash_pair(config.seed, id)};
  const double share = (static_cast<double>(id) + draws.next()) / static_cast<double>(config.count);
  const double pitch = 2 * draws.next() - 1;
  for (;;) {
    if (const auto at = try_a_place(tokamak, draws))
      return {*at, 2 * std::numbers::pi * share, pitch};
  }
}

}  // namespace

void check_loading(const Tokamak& tokamak, const ParticlesConfig& config) {
  for (const Launch& launch : config.list) {
    if (tokamak.search.find(launch.at) == no_triangle)
      throw launch.where.error("the particle at R = {}, Z = {} is outside the mesh", launch.at.r,
                               launch.at.z);
  }
  if (!config.list.empty()) return;
  Draws draws{0};
  int hits = 0;
  for (int n = 0; n < 10'000; ++n) hits += try_a_place(tokamak, draws) ? 1 : 0;
  if (hits < 10)
    throw config.where.error(
        "hardly any of the plasma inside the separatrix lies in the mesh; check that the mesh "
        "belongs to this equilibrium");
}

Particle make_particle(const Tokamak& tokamak, const Fields& fields, const ParticlesConfig& config,
                       Index id) {
  const Launch launch = config.list.empty() ? draw_launch(tokamak, config, id) : config.list[id];
  const double field = field_strength(fields, launch.at);
  const double speed = std::sqrt(-2 * charge_over_mass * config.energy);
  Particle particle{.state = {launch.at.r, fields.wrapped(launch.phi / fields.spacing), launch.at.z,
                              launch.pitch * speed},
                    .mu = -config.energy * (1 - launch.pitch * launch.pitch) / field,
                    .id = static_cast<double>(id)};
  particle.energy = energy_of(fields, particle);
  particle.momentum = momentum_of(fields, particle);
  return particle;
}

}  // namespace ridgepoint::xgc
