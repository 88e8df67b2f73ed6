#include "miniapps/xgc_push/scaling.hpp"

#include <cmath>

#include "miniapps/xgc_push/exchange/domains.hpp"

namespace ridgepoint::xgc {

std::vector<std::string> grow(const deck::Node& deck, Index factor) {
  const deck::Node particles = deck["particles"];
  if (particles.has("list"))
    throw particles["list"].error(
        "--grow cannot enlarge a list of particles; use particles.count instead");
  return {fmt::format("particles.count={}",
                      factor * particles["count"].integer(1, most_particles / factor))};
}

Loads estimated_loads(const Config& config, Index mesh_nodes, int ranks) {
  const double own = static_cast<double>(config.particles.count) / ranks;
  RankLoad load{.work = own * static_cast<double>(config.subcycles), .is_estimate = true};
  if (config.domains > 1) {
    const double rounds = std::ceil(own / Domains::slots_a_round);
    const std::vector<Index> one_each(config.domains - 1, 1);
    load.reductions = 1;
    load.add_round(one_each, sizeof(Index), rounds);
    load.add_round(one_each, own / rounds / config.domains * sizeof(Particle), rounds);
    load.add_round({mesh_nodes}, sizeof(Index));
  }
  // The sum of the charge within a domain halves the array in each round, and then doubles it.
  const Index charge = (divide_up(config.planes, config.domains) + 1) * mesh_nodes;
  for (Index part = 2; part / 2 < ranks / config.domains; part *= 2)
    load.add_round({divide_up(charge, part)}, sizeof(Index), 2);
  return [load](int /*rank*/) { return load; };
}

}  // namespace ridgepoint::xgc
