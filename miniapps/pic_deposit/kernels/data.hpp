// Particles and grids as the kernels see them.
//
// Lengths are in cells. Particles of all species share one array, so each carries its own
// constants, which makes it eight numbers: one cache line in double precision.
#pragma once

#include <Kokkos_Macros.hpp>

#include <array>
#include <cstdint>
#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint::pic {

template <class V>
using Vector = std::array<V, 3>;

inline constexpr int particle_members = 8;

template <class T>
struct alignas(particle_members * sizeof(T)) Particle {
  Vector<T> offset;    ///< in its home cell, from 0 to 1 (see shape.hpp)
  Vector<T> momentum;  ///< gamma v / c, half a step behind the position
  T charge;            ///< q w / (eps0 V) for w real particles and a cell's volume V, in V/m^2
  T response;          ///< q dt / (2 m c), in m/V
};

/// A home cell, as the number of its node in the tile's guarded grid.
using Cell = std::uint32_t;

/// A field node has E and c B in V/m, and two spare numbers that make it one vector. Node i holds
/// the values at i, or at i + 1/2 along the axes on which a component is staggered.
inline constexpr int field_width = 8;
inline constexpr int field_components = 6;

/// Yee's grid: E is staggered along its own axis, and B along the other two.
KOKKOS_FORCEINLINE_FUNCTION constexpr bool staggered(int component, int axis) {
  return (component % 3 == axis) == (component < 3);
}

/// A source node has the `charge` that has flowed to the next node along x, y and z in this step,
/// which is J dt / (eps0 spacing), and then the `charge` at the node, which is rho / eps0.
inline constexpr int source_width = 4;
inline constexpr int density_component = 3;

/// How the nodes of a guarded grid are numbered: x runs fastest, from a corner of the guards.
struct Lattice {
  Index guard = 0;
  Index row = 0;
  Index plane = 0;
  Index size = 0;

  static constexpr Lattice around(const Index3& cells, Index guard) {
    const Box all = box_of(cells).grown(guard);
    return {guard, all.extent(0), all.extent(0) * all.extent(1), all.size()};
  }

  /// From any node to the one that is i, j and k further.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION constexpr Index step(Index i, Index j, Index k) const {
    return i + j * row + k * plane;
  }

  /// Point (0, 0, 0) is the first that is no guard.
  [[nodiscard]] constexpr Index node(const Index3& at) const {
    return step(at[0] + guard, at[1] + guard, at[2] + guard);
  }
  [[nodiscard]] constexpr Index3 point(Index node) const {
    const auto rows = static_cast<Cell>(node) / static_cast<Cell>(row);  // 32 bits divide faster
    const auto planes = static_cast<Cell>(node) / static_cast<Cell>(plane);
    const Index in_plane = node - planes * plane;
    return {node - rows * row - guard, static_cast<Cell>(in_plane) / static_cast<Cell>(row) - guard,
            planes - guard};
  }
};

/// A borrowed guarded grid with `width` numbers at each node.
template <class T>
struct Grid {
  T* values = nullptr;
  Lattice lattice;
  Index width = 1;

  constexpr T* operator[](const Index3& at) const { return values + lattice.node(at) * width; }
};

/// As a dense array, x fastest.
template <class Number, class T>
std::vector<Number> component_of(const Grid<T>& grid, const Box& nodes, int component) {
  std::vector<Number> values;
  values.reserve(nodes.size());
  for_each_point(nodes, [&](const Index3& at) { values.push_back(grid[at][component]); });
  return values;
}

}  // namespace ridgepoint::pic
