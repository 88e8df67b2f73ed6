// Who has which part of the Morton curve. A box belongs to the rank with its first particle.
//
// No rank has a table of all the others. Consecutive ranks form *groups*. A rank knows the shares
// of the groups and of its own group's members, and asks a member of another group for the rest.
#pragma once

#include <optional>
#include <vector>

#include "common/parallel/sparse_exchange.hpp"
#include "miniapps/pvfmm_vlist/tree/particle.hpp"

namespace ridgepoint::fmm {

inline constexpr int ranks_in_a_group = 512;

/// The member of a group that this rank deals with.
int contact_in(const Comm& comm, int group, int group_size);

class Ownership {
 public:
  /// From this rank's part of the sorted particles. Collective.
  Ownership(const Comm& comm, std::span<const Particle> particles, int group_size);

  /// For an empty box, a rank that can tell so, or none. Collective.
  [[nodiscard]] std::vector<std::optional<int>> owners(std::span<const Octant> boxes) const;

  /// Sorts items by the owner of `box_of(item)`, and drops those that have none. Collective.
  template <class Items, class BoxOf = std::identity>
  [[nodiscard]] auto by_owner(const Items& items, BoxOf box_of = {}) const {
    std::vector<Octant> boxes(items.size());
    std::ranges::transform(items, boxes.begin(), box_of);
    Messages<typename Items::value_type> sorted;
    auto item = items.begin();
    for (const std::optional<int> owner : owners(boxes)) {
      if (owner) sorted[*owner].push_back(*item);
      ++item;
    }
    return sorted;
  }

  /// No other rank has a particle in it.
  [[nodiscard]] bool is_private(const Octant& box) const {
    return box.first_key() >= begin_ && box.last_key() < end_;
  }

 private:
  /// The keys of the first and the last particle.
  struct Share {
    Key first = 0;
    Key last = 0;
    bool empty = true;
  };

  /// Those that have particles, each with its last key.
  using Table = std::vector<std::pair<Key, int>>;

  Table tabulate(const std::vector<Share>& shares, int own);
  static std::optional<int> find(const Table& table, const Octant& box);

  Comm comm_;
  int group_size_;
  Table groups_;
  Table members_;
  Key begin_ = 0;
  Key end_ = ~Key{0};
};

}  // namespace ridgepoint::fmm
