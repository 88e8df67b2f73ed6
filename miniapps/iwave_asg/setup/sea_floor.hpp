// Where the sea floor lies under a rank: in each column of nodes, the highest place with fluid
// above and solid below.
#pragma once

#include <compare>
#include <vector>

#include "common/parallel/comm.hpp"
#include "miniapps/iwave_asg/setup/model.hpp"

namespace ridgepoint::iwave {

/// The model that a rank loads has to reach so far around its subdomain.
inline constexpr Index sea_floor_margin = 11;

/// A Closure needs so many nodes.
inline constexpr int shortest_closure = 3;

struct Floor {
  Index first_solid = 0;  ///< a node of the padded grid; 0 if the column has no floor
  double rise = 0;        ///< in cells, from the middle between that node and the one above it
  int water = 0;          ///< the nodes that a Closure may use on each side
  int rock = 0;
  bool is_open = false;  ///< whether the water reaches up to a free surface

  auto operator<=>(const Floor&) const = default;

  [[nodiscard]] bool exists() const { return first_solid > 0; }

  [[nodiscard]] bool is_shallow() const { return is_open && water < shortest_closure; }

  /// As a fractional index.
  [[nodiscard]] double depth() const { return static_cast<double>(first_solid) - 0.5 - rise; }
};

class SeaFloor {
 public:
  /// `stack` are the ranks above and below this one, with itself. A floor is left out if its rock,
  /// or water that is shut in, is too thin for a Closure. Collective.
  SeaFloor(const Comm& stack, const ModelBlock& block);

  /// In the padded grid. Between columns, as `staggered` says, it is the deepest of those around.
  [[nodiscard]] Floor at(Index i, Index j, const Index3& staggered = {}) const;

 private:
  Grid grid_;
  Box columns_;  ///< in model indices
  std::vector<Floor> floors_;
};

}  // namespace ridgepoint::iwave
