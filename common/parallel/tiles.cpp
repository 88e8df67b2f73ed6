#include "common/parallel/tiles.hpp"

#include "common/parallel/threads.hpp"

namespace ridgepoint {

void for_each_tile(const Box& box, const Index3& tile, int threads,
                   const std::function<void(const Box&)>& visit) {
  const Box tiles = box_of({divide_up(box.extent(0), tile[0]), divide_up(box.extent(1), tile[1]),
                            divide_up(box.extent(2), tile[2])});
  const auto visit_tile = [&](Index n) {
    const Index3 place = tiles.point(n);
    Box block = box;
    for (int axis = 0; axis < 3; ++axis) {
      const Index first = box.lo[axis] + place[axis] * tile[axis];
      block = block.clipped(axis, first, first + tile[axis]);
    }
    visit(block);
  };
  if (threads > 0) return parallel_tasks("tiles", tiles.size(), visit_tile);
  for (Index n = 0; n < tiles.size(); ++n) visit_tile(n);
}

}  // namespace ridgepoint
