// A counting sort of a tile's particles by their home cells. It moves only their numbers.
#pragma once

#include <span>

#include "miniapps/pic_deposit/kernels/data.hpp"

namespace ridgepoint::pic {

/// Sets `counts`, which has an item for each node. Returns the length of all bins, with each filled
/// up to a `multiple`, which is a power of two.
Index count_cells(std::span<const Cell> cells, std::span<std::uint32_t> counts,
                  std::uint32_t multiple);

/// Lists the particles of one bin after another, and fills each up with the number cells.size().
/// It uses `counts` up.
void fill_bins(std::span<const Cell> cells, std::span<std::uint32_t> counts, std::uint32_t multiple,
               std::uint32_t* slots);

}  // namespace ridgepoint::pic
