// An axisymmetric magnetic field. In right-handed (R, phi, Z), B = (-psi_Z, F(psi), psi_R) / R.
#pragma once

#include <vector>

#include "common/parallel/views.hpp"
#include "miniapps/xgc_push/equilibrium/place.hpp"
#include "miniapps/xgc_push/equilibrium/spline.hpp"

namespace ridgepoint::xgc {

inline constexpr int least_flux_points = 4;
inline constexpr int most_flux_points = 4097;

/// Values on even grids, as an equilibrium code gives them.
struct FluxTable {
  Place low, high;  ///< the corners of the grid
  Place axis;       ///< the magnetic axis
  double psi_axis = 0;
  double psi_edge = 0;  ///< on the separatrix
  int points_in_r = 0;
  std::vector<double> psi;  ///< Wb/rad, with R fastest
  std::vector<double> f;    ///< R B_phi, from the axis to the separatrix

  void scale_flux(double factor);

  /// Damps the shortest waves of `psi`, and leaves cubics as they are. A grid too coarse for the
  /// current at the plasma's edge makes a spline ripple along the field lines, and an RK4 step that
  /// is longer than the ripples keeps neither energy nor momentum.
  void smooth(Index passes);
};

/// The numbers of an equilibrium, apart from its tables.
struct FluxGrid {
  Place low, high, axis;
  double psi_axis, psi_edge;
  int columns, rows;  ///< of cells
  double cells_per_r, cells_per_z, pieces_per_psi;
  double last_piece;

  // What a GPU's thread would otherwise work out itself, and have no registers for.
  double row_length = columns, last_column = columns - 1, last_row = rows - 1;
  double scale_rr = 2 * cells_per_r * cells_per_r;  ///< of half a second derivative in a cell
  double scale_rz = cells_per_r * cells_per_z;
  double scale_zz = 2 * cells_per_z * cells_per_z;

  [[nodiscard]] bool covers(Place at) const {
    return low.r <= at.r && at.r <= high.r && low.z <= at.z && at.z <= high.z;
  }
};

template <class Memory>
struct EquilibriumIn : FluxGrid {
  ViewIn<const Bicubic, Memory> cells;
  /// F, between two constant pieces for the flux beyond the axis and the separatrix.
  ViewIn<const Cubic, Memory> pieces;

  /// 0 on the axis and 1 on the separatrix. Defined for the host's memory.
  [[nodiscard]] double normalised_flux(Place at) const;
};

using Equilibrium = EquilibriumIn<HostMemory>;

Equilibrium equilibrium_of(const FluxTable& table);

}  // namespace ridgepoint::xgc
