#include "miniapps/xgc_push/equilibrium/equilibrium.hpp"

#include "miniapps/xgc_push/kernels/magnetic.hpp"

namespace ridgepoint::xgc {

void FluxTable::scale_flux(double factor) {
  for (double& value : psi) value *= factor;
  psi_axis *= factor;
  psi_edge *= factor;
}

/// A pass takes off a sixteenth of the fourth difference, along R and then along Z.
void FluxTable::smooth(Index passes) {
  const Index points = std::ssize(psi);
  const std::array<std::array<Index, 2>, 2> axes{
      {{1, points_in_r}, {points_in_r, points / points_in_r}}};
  for (Index pass = 0; pass < passes; ++pass) {
    for (const auto& [stride, count] : axes) {
      const std::vector<double> old = psi;
      for (Index n = 0; n < points; ++n) {
        const Index place = n / stride % count;
        if (place < 2 || place + 2 >= count) continue;
        psi[n] -= (6 * old[n] - 4 * (old[n - stride] + old[n + stride]) +
                   (old[n - 2 * stride] + old[n + 2 * stride])) /
                  16;
      }
    }
  }
}

Equilibrium equilibrium_of(const FluxTable& table) {
  const int columns = table.points_in_r - 1;
  const int rows = static_cast<int>(table.psi.size()) / table.points_in_r - 1;
  std::vector<Cubic> pieces = spline(table.f);
  const FluxGrid grid{
      .low = table.low,
      .high = table.high,
      .axis = table.axis,
      .psi_axis = table.psi_axis,
      .psi_edge = table.psi_edge,
      .columns = columns,
      .rows = rows,
      .cells_per_r = columns / (table.high.r - table.low.r),
      .cells_per_z = rows / (table.high.z - table.low.z),
      .pieces_per_psi = static_cast<double>(pieces.size()) / (table.psi_edge - table.psi_axis),
      .last_piece = static_cast<double>(pieces.size()) + 1};
  pieces.insert(pieces.begin(), {table.f.front(), 0, 0, 0});
  pieces.push_back({table.f.back(), 0, 0, 0});
  return {grid, host_view("cells", bicubic_spline(table.psi, table.points_in_r)),
          host_view("pieces", pieces)};
}

template <class Memory>
double EquilibriumIn<Memory>::normalised_flux(Place at) const {
  return (flux_at(*this, at).value - psi_axis) / (psi_edge - psi_axis);
}

template struct EquilibriumIn<HostMemory>;

}  // namespace ridgepoint::xgc
