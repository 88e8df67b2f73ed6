#include "miniapps/pvfmm_vlist/scaling.hpp"

#include <cmath>

#include "common/parallel/halo_exchange.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"
#include "miniapps/pvfmm_vlist/tree/costs.hpp"

namespace ridgepoint::fmm {

std::vector<std::string> grow(const deck::Node& deck, Index factor) {
  if (!deck.has("particles") || !deck["particles"].has("count"))
    throw deck["particles"].error("--grow needs particles from a distribution, with a count");
  std::vector<std::string> settings;
  for (const char* set : {"particles", "targets"}) {
    if (!deck.has(set) || !deck[set].has("count")) continue;
    const Index count = deck[set]["count"].integer(0, (Index{1} << 62U) / factor);
    settings.push_back(fmt::format("{}.count={}", set, count * factor));
  }
  return settings;
}

Loads estimated_loads(const Config& config, Index particles, int ranks) {
  const Method& method = config.method;
  const double own = static_cast<double>(particles) / ranks;
  const double full_leaves =
      static_cast<double>(particles) / static_cast<double>(method.leaf_size());
  const double depth = std::max(std::ceil(std::log2(full_leaves) / 3 - 1e-9), 0.0);
  const auto across = static_cast<double>(
      best_boxes_across({1, 1, 1}, particles, Costs(method.quantity, method.order)));
  const double leaves =
      method.max_per_leaf || across == 1 ? std::pow(8, depth) : std::pow(across, 3);
  const Decomposition cube = cut_cube(leaves, ranks, false);
  const double density_bytes = 8.0 * density_components(method.quantity);
  const double expansion_bytes = density_bytes * static_cast<double>(surface_points(method.order));
  const double field_bytes = 8.0 * field_components(method.quantity);
  const bool is_whole = config.mode == Mode::fmm;
  return [=](int rank) {
    RankLoad load{.work = own, .is_estimate = true};
    if (ranks == 1) return load;
    const auto boxes_within = [&](Index reach) {
      return halo_messages(cube, rank, std::vector(1, Index3{reach, reach, reach}),
                           HaloShape::full);
    };
    // The levels above the leaves add a third. About a third of an evaluation is the near field.
    load.add_round(boxes_within(2), expansion_bytes * 4 / 3, 1, is_whole ? 0.3 : 0);
    if (!is_whole) return load;
    load.reductions = 1;
    load.add_round(boxes_within(1), density_bytes * static_cast<double>(particles) / leaves, 1,
                   0.1);
    // The caller's particles lie anywhere in the tree.
    const std::vector<Index> others(std::min<Index>(ranks - 1, std::llround(own)), 1);
    for (const double bytes : {density_bytes, field_bytes})
      load.add_round(others, bytes * own / static_cast<double>(others.size() + 1));
    // A box that ranks share is passed up and down each level.
    load.add_round({1}, expansion_bytes, 2 * std::max(depth - Tiling().top(), 0.0));
    return load;
  };
}

}  // namespace ridgepoint::fmm
