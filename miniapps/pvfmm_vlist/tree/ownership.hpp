// Who has which part of the Morton curve. A box belongs to the rank with its first particle.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "miniapps/pvfmm_vlist/tree/octant.hpp"

namespace ridgepoint::fmm {

class Ownership {
 public:
  /// The keys of a rank's first and last particle.
  struct Share {
    Key first = 0;
    Key last = 0;
    bool empty = true;
  };

  Ownership(const std::vector<Share>& shares, int own_rank) : own_rank_(own_rank) {
    for (int rank = 0; rank < std::ssize(shares); ++rank) {
      if (shares[rank].empty) continue;
      ranks_.push_back(rank);
      last_keys_.push_back(shares[rank].last);
      if (rank < own_rank) begin_ = shares[rank].last + 1;
      if (rank > own_rank) end_ = std::min(end_, shares[rank].first);
    }
  }

  /// Or, if the box is empty, a rank that can tell so; or none.
  [[nodiscard]] std::optional<int> owner(const Octant& box) const {
    const auto found = std::ranges::lower_bound(last_keys_, box.first_key());
    if (found == last_keys_.end()) return std::nullopt;
    return ranks_[found - last_keys_.begin()];
  }

  [[nodiscard]] bool owns(const Octant& box) const { return owner(box) == own_rank_; }

  /// No other rank has a particle in it.
  [[nodiscard]] bool is_private(const Octant& box) const {
    return box.first_key() >= begin_ && box.last_key() < end_;
  }

 private:
  int own_rank_;
  std::vector<int> ranks_;  ///< those with particles
  std::vector<Key> last_keys_;
  Key begin_ = 0;
  Key end_ = ~Key{0};
};

}  // namespace ridgepoint::fmm
