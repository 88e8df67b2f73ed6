#include "miniapps/pic_deposit/kernels/bins.hpp"

#include <utility>

namespace ridgepoint::pic {
namespace {

/// Adds each particle n to its cell's count, and calls `task(n, before)` with the count before it.
/// If the counts start at the bins' first places, that is the particle's own place.
///
/// Neighbours in the array mostly share their cell, so each would wait for the count that the last
/// has stored. Several distant stretches are therefore gone through at once. Their tasks come after
/// all their counts, because a load may have to wait until earlier stores know their addresses.
template <class Task>
void tally(std::span<const Cell> cells, std::span<std::uint32_t> counts, Task task) {
  constexpr std::uint32_t streams = 4;
  const auto count = static_cast<std::uint32_t>(cells.size());
  const std::uint32_t length = count / streams;
  for (std::uint32_t n = 0; n < length; ++n) {
    std::array<Cell, streams> next;
    std::array<std::uint32_t, streams> before;
    for (std::uint32_t s = 0; s < streams; ++s) next[s] = cells[n + s * length];
    for (std::uint32_t s = 0; s < streams; ++s) before[s] = counts[next[s]]++;
    for (std::uint32_t s = 0; s < streams; ++s) task(n + s * length, before[s]);
  }
  for (std::uint32_t n = streams * length; n < count; ++n) task(n, counts[cells[n]]++);
}

std::uint32_t filled_up(std::uint32_t count, std::uint32_t multiple) {
  return (count + multiple - 1) & -multiple;
}

}  // namespace

Index count_cells(std::span<const Cell> cells, std::span<std::uint32_t> counts,
                  std::uint32_t multiple) {
  std::ranges::fill(counts, 0);
  tally(cells, counts, [](std::uint32_t /*n*/, std::uint32_t /*before*/) {});
  Index length = 0;
  for (const std::uint32_t count : counts) length += filled_up(count, multiple);
  return length;
}

void fill_bins(std::span<const Cell> cells, std::span<std::uint32_t> counts, std::uint32_t multiple,
               std::uint32_t* slots) {
  std::uint32_t next = 0;
  for (std::uint32_t& count : counts) next += filled_up(std::exchange(count, next), multiple);
  std::fill_n(slots, next, static_cast<std::uint32_t>(cells.size()));
  tally(cells, counts, [&](std::uint32_t n, std::uint32_t place) { slots[place] = n; });
}

}  // namespace ridgepoint::pic
