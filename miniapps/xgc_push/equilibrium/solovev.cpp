#include "miniapps/xgc_push/equilibrium/solovev.hpp"

#include <algorithm>
#include <cmath>

namespace ridgepoint::xgc {

FluxTable tabulate(const Solovev& shape) {
  constexpr int points_in_z = 5;  // psi is a parabola in Z, which the spline holds exactly
  constexpr double margin = 1.3;
  const double r0 = shape.major_radius;
  const double kappa = shape.elongation;
  const auto half_offset = [&](double r) { return (r * r - r0 * r0) / 2; };
  const auto psi = [&](double r, double z) {
    return kappa * shape.field / (2 * r0 * r0 * shape.safety_factor) *
           (std::pow(r * z / kappa, 2) + std::pow(half_offset(r), 2));
  };
  const double outer = r0 + shape.minor_radius;
  const double inner = std::sqrt(r0 * r0 - 2 * half_offset(outer));
  const double top = margin * kappa * (outer - inner) / 2;
  FluxTable table{.low = {r0 - margin * (r0 - inner), -top},
                  .high = {r0 + margin * shape.minor_radius, top},
                  .axis = {r0, 0},
                  .psi_edge = psi(outer, 0),
                  .points_in_r = shape.points_in_r,
                  .f = std::vector<double>(least_flux_points, r0 * shape.field)};
  for (int j = 0; j < points_in_z; ++j) {
    for (int i = 0; i < shape.points_in_r; ++i) {
      table.psi.push_back(psi(std::lerp(table.low.r, table.high.r, i / (shape.points_in_r - 1.0)),
                              std::lerp(-top, top, j / (points_in_z - 1.0))));
    }
  }
  return table;
}

}  // namespace ridgepoint::xgc
