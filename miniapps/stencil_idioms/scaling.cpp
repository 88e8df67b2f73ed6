#include "miniapps/stencil_idioms/scaling.hpp"

#include "common/parallel/halo_exchange.hpp"
#include "miniapps/stencil_idioms/config/config.hpp"

namespace ridgepoint::idioms {

std::vector<std::string> grow(const deck::Node& deck, Index factor) {
  const Config config = read_config(deck);
  if (config.sweep) return {};  // every thread has grids of its own
  const Idiom& idiom = config.idioms.front();
  const Index3 factors =
      idiom.indexed ? Index3{1, factor, 1} : growth(config.points, factor, idiom.dimensions);
  return {grown_setting("grid.points", config.points, factors)};
}

RankLoad load_of(const Plan& plan, int rank) {
  const auto points = static_cast<double>(plan.ranks.box(rank).size());
  RankLoad load{.work = points, .relative_cost = plan.relative_cost(rank)};
  const bool is_wavefront = plan.variant.schedule == Schedule::wavefront;
  for (int loop = 0; loop < (is_wavefront ? 1 : plan.idiom.loop_count()); ++loop) {
    std::vector<Index3> depths;
    for (const auto& [array, depth] : plan.halo_depths(loop)) depths.push_back(depth);
    load.add_round(halo_messages(plan.ranks, rank, depths, plan.halo_shape()), plan.value_bytes,
                   1 / static_cast<double>(plan.tiles.steps));
  }
  return load;
}

}  // namespace ridgepoint::idioms
