// A source or a target on its way into the tree, and the sort that puts it there.
#pragma once

#include <span>
#include <vector>

#include "miniapps/pvfmm_vlist/tree/octant.hpp"

namespace ridgepoint::fmm {

enum class Role : std::uint8_t { source, target, both };

struct Particle {
  Key key;
  Point position;  ///< in the tree's unit
  // Its place in the caller's arrays.
  std::uint32_t index;
  std::uint32_t rank : 30;
  std::uint32_t role : 2;

  [[nodiscard]] constexpr bool is_source() const { return Role(role) != Role::target; }
  [[nodiscard]] constexpr bool is_target() const { return Role(role) != Role::source; }
};

/// Equal keys keep their order.
void sort_by_key(std::vector<Particle>& particles);

/// Those of the sorted `particles` that lie in `box`.
std::span<const Particle> inside(const Octant& box, std::span<const Particle> particles);

}  // namespace ridgepoint::fmm
