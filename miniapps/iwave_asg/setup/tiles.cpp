#include "miniapps/iwave_asg/setup/tiles.hpp"

namespace ridgepoint::iwave {

Tiles choose_tiles(const Problem& problem, const Variant& variant) {
  Tiles tiles = variant.tiles;
  if (variant.depth != Depth::half_step)
    tiles = problem.config.radius > 2 ? Tiles{64, 4, 2} : Tiles{48, 2, 5};
  const Tiles& asked = problem.config.tiles;
  if (asked.rows > 0) tiles.rows = asked.rows;
  if (asked.planes > 0) tiles.planes = asked.planes;
  if (asked.steps > 0) tiles.steps = asked.steps;
  if (variant.depth != Depth::several_steps) tiles.steps = 1;
  return tiles;
}

}  // namespace ridgepoint::iwave
