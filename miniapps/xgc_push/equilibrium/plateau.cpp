// A quadratic is fitted to the flux around each node on the plateau's rim. A node on the plateau
// gets the mean of those quadratics, weighted strongly towards the nearest (Shepard's method).
// Distances are in cells.
#include "miniapps/xgc_push/equilibrium/plateau.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace ridgepoint::xgc {
namespace {

constexpr Index reach = 4;  ///< of a fit
constexpr Index most_fits = 1024;

using Terms = std::array<double, 6>;

Terms terms_at(const Index3& at, const Index3& centre) {
  const auto x = static_cast<double>(at[0] - centre[0]);
  const auto y = static_cast<double>(at[1] - centre[1]);
  return {1, x, y, x * x, x * y, y * y};
}

/// The value that fills more than 2 % of the map, if one does. Its round-off noise is removed.
std::optional<double> find_plateau(std::vector<double>& psi) {
  std::vector<double> sorted = psi;
  std::ranges::sort(sorted);
  const double noise = 1e-6 * (sorted.back() - sorted.front());
  const Index least = std::max<Index>(8, std::ssize(psi) / 50);
  for (Index n = least; n < std::ssize(psi); ++n) {
    if (sorted[n] - sorted[n - least] > noise) continue;
    const double plateau = sorted[n];
    std::ranges::replace_if(
        psi, [&](double value) { return std::abs(value - plateau) <= noise; }, plateau);
    return plateau;
  }
  return std::nullopt;
}

struct Fit {
  Index3 centre;
  Terms coefficients;
};

/// By weighted least squares. The normal equations are positive definite, so they need no pivots.
Fit fit_around(const Index3& centre, const Box& map, const std::vector<double>& psi,
               double plateau) {
  std::array<Terms, 6> matrix{};
  Terms right{};
  const Box window = Box{centre, {centre[0] + 1, centre[1] + 1, 1}}.grown(reach);
  for_each_point(intersect(window, map), [&](const Index3& at) {
    if (psi[map.offset(at)] == plateau) return;
    const Terms terms = terms_at(at, centre);
    const double weight = std::exp(-(terms[3] + terms[5]) / reach);
    for (int i = 0; i < 6; ++i) {
      right[i] += weight * terms[i] * (psi[map.offset(at)] - plateau);
      for (int j = 0; j < 6; ++j) matrix[i][j] += weight * terms[i] * terms[j];
    }
  });
  for (int i = 0; i < 6; ++i) {
    matrix[i][i] += 1e-9;  // where too few nodes fix a term, it becomes 0
    for (int row = 0; row < 6; ++row) {
      const double factor = row == i ? 0 : matrix[row][i] / matrix[i][i];
      for (int j = 0; j < 6; ++j) matrix[row][j] -= factor * matrix[i][j];
      right[row] -= factor * right[i];
    }
  }
  for (int i = 0; i < 6; ++i) right[i] /= matrix[i][i];
  return {centre, right};
}

}  // namespace

bool continue_over_plateau(FluxTable& table) {
  const std::optional<double> plateau = find_plateau(table.psi);
  if (!plateau) return false;
  const Box map = box_of({table.points_in_r, std::ssize(table.psi) / table.points_in_r, 1});
  const auto is_flat = [&](const Index3& at) {
    return map.contains(at) && table.psi[map.offset(at)] == *plateau;
  };
  std::vector<Index3> rim;
  for_each_point(map, [&](const Index3& at) {
    const auto [i, j, k] = at;
    if (!is_flat(at) &&
        std::ranges::any_of(
            std::array<Index3, 4>{{{i - 1, j, k}, {i + 1, j, k}, {i, j - 1, k}, {i, j + 1, k}}},
            is_flat))
      rim.push_back(at);
  });
  if (rim.empty()) return false;
  std::vector<Fit> fits;
  const Index stride =
      divide_up(std::ssize(rim), most_fits) | 1;  // odd, to take both ends of the rows
  for (Index n = 0; n < std::ssize(rim); n += stride)
    fits.push_back(fit_around(rim[n], map, table.psi, *plateau));

  for_each_point(map, [&](const Index3& at) {
    if (!is_flat(at)) return;
    double sum = 0;
    double weights = 0;
    for (const auto& [centre, coefficients] : fits) {
      const Terms terms = terms_at(at, centre);
      const double square = (terms[3] + terms[5]) * (terms[3] + terms[5]);
      const double weight = 1 / (square * square);
      sum += weight * std::inner_product(terms.begin(), terms.end(), coefficients.begin(), 0.0);
      weights += weight;
    }
    table.psi[map.offset(at)] += sum / weights;
  });
  return true;
}

}  // namespace ridgepoint::xgc
