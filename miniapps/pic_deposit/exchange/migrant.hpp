// Particles on their way to the tiles or the ranks next to theirs.
#pragma once

#include <set>

#include "common/parallel/decomposition.hpp"
#include "miniapps/pic_deposit/kernels/data.hpp"

namespace ridgepoint::pic {

/// From a tile or a subdomain to itself and its 26 neighbours.
inline constexpr Box directions{{-1, -1, -1}, {2, 2, 2}};

/// A particle that belongs to no tile.
template <class T>
struct Migrant {
  std::array<T, particle_members> members;  ///< a Particle, without its alignment
  std::array<std::int32_t, 3> cell;         ///< in the whole box
  std::int32_t species;

  static constexpr Migrant of(const Particle<T>& particle, const Index3& home, int kind) {
    const auto& [offset, momentum, charge, response] = particle;
    return {
        {offset[0], offset[1], offset[2], momentum[0], momentum[1], momentum[2], charge, response},
        {static_cast<std::int32_t>(home[0]), static_cast<std::int32_t>(home[1]),
         static_cast<std::int32_t>(home[2])},
        kind};
  }

  [[nodiscard]] constexpr Index3 home() const { return {cell[0], cell[1], cell[2]}; }
  [[nodiscard]] constexpr Particle<T> particle() const {
    return {{members[0], members[1], members[2]},
            {members[3], members[4], members[5]},
            members[6],
            members[7]};
  }
};

/// Keeps its memory, unless it has had much more than it needs.
template <class Item>
void empty_queue(std::vector<Item>& queue) {
  if (queue.capacity() > 4 * queue.size() + 16) queue = std::vector<Item>();
  queue.clear();
}

/// The other ranks whose subdomains touch this one's, in rising order.
inline std::vector<int> neighbours_of(const Decomposition& ranks, int rank) {
  std::set<int> found;
  for_each_point(directions, [&](const Index3& direction) {
    found.insert(ranks.neighbour(rank, direction).value_or(rank));
  });
  found.erase(rank);
  return {found.begin(), found.end()};
}

}  // namespace ridgepoint::pic
