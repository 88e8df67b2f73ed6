// All that a push reads, and how one particle looks it up.
#pragma once

#include <numbers>

#include "common/base/box.hpp"
#include "miniapps/xgc_push/kernels/electric.hpp"
#include "miniapps/xgc_push/mesh/search.hpp"

namespace ridgepoint::xgc {

struct NodeValue {
  double potential;  ///< V
  double slope;      ///< along the field line, in V for each plane
};

template <class Memory>
struct FieldsIn {
  EquilibriumIn<Memory> equilibrium;
  MeshIn<Memory> mesh;
  SearchIn<Memory> search;
  int planes = 0;
  ViewIn<const NodeValue, Memory> values;  ///< [plane][node]
  double spacing = 2 * std::numbers::pi / planes;
  double planes_per_radian = 1 / spacing;
  double per_plane = 1.0 / planes;

  /// The same angle, from 0 up to `planes`.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double wrapped(double turn) const {
    const double result = turn - planes * std::floor(turn / planes);
    return result < 0 || result >= planes ? 0 : result;
  }

  /// The index of a plane that has been counted on past a whole turn.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int index_of(double plane) const {
    const double turns = std::floor((plane + 0.5) * per_plane);
    return static_cast<int>(clamped(plane - planes * turns, 0.0, planes - 1.0));
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION const NodeValue* on_plane(double plane) const {
    return values.data() + index_of(plane) * mesh.nodes.size();
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Facet<double> facet(int triangle, double plane) const {
    if (triangle == no_triangle) return {};
    const auto& [frame, corners] = mesh.triangles[triangle];
    const NodeValue* const nodes = on_plane(plane);
    const NodeValue a = nodes[corners[0]];
    const NodeValue b = nodes[corners[1]];
    const NodeValue c = nodes[corners[2]];
    return {frame,
            {a.potential, b.potential - a.potential, c.potential - a.potential},
            {a.slope, b.slope - a.slope, c.slope - a.slope}};
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Flux<double> flux(double r, double z) const {
    return flux_at(equilibrium, {r, z});
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Toroidal<double> toroidal(double psi) const {
    return toroidal_at(equilibrium, psi);
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Facet<double> facet(const Foot<double>& foot) const {
    return facet(search.find({foot.r, foot.z}), foot.plane);
  }
};

using Fields = FieldsIn<HostMemory>;
using DeviceFields = FieldsIn<DeviceMemory>;

}  // namespace ridgepoint::xgc
