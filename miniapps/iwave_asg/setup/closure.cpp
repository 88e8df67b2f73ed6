#include "miniapps/iwave_asg/setup/closure.hpp"

#include <cmath>
#include <numbers>

#include "miniapps/iwave_asg/setup/coefficients.hpp"
#include "miniapps/iwave_asg/setup/least_squares.hpp"

namespace ridgepoint::iwave {
namespace {

// The fit takes waves of up to 0.7 radians a cell, and weighs their errors by k^-4. A small penalty
// on the changes keeps the weights positive, and the operator's norm at that of the usual stencil.
constexpr int fitted_waves = 12;
constexpr double highest_wavenumber = 0.7;
constexpr double change_penalty = 0.1;

struct Wave {
  double wavenumber;
  double phase;
  double felt;  ///< the wavenumber that the usual stencil finds

  [[nodiscard]] double at(Index point, double offset) const {
    return std::cos(angle(point, offset));
  }
  [[nodiscard]] double slope(Index point, double offset) const {
    return -felt * std::sin(angle(point, offset));
  }
  [[nodiscard]] double angle(Index point, double offset) const {
    return wavenumber * (static_cast<double>(point) + offset) + phase;
  }
};

}  // namespace

Closure::Closure(int radius, int length)
    : coefficients_(staggered_coefficients(radius)),
      length_(length),
      changes_(length_ * length_),
      half_weights_(length, 1),
      whole_weights_(length, 1) {
  if (length == 0) return;
  whole_weights_[0] = 0.5;
  fit();
}

double Closure::usual(Index n, Index f) const {
  const Index m = f > n ? f - n - 1 : n - f;
  return m >= std::ssize(coefficients_) ? 0 : f > n ? coefficients_[m] : -coefficients_[m];
}

double Closure::operator()(Index n, Index f) const {
  return usual(n, f) + (n < length_ && f < length_ ? changes_[n * length_ + f] : 0);
}

// The errors are linear in the unknowns. So each column of the fit is what a unit step in one
// unknown does to them.
void Closure::fit() {
  const Index reach = length_ + std::ssize(coefficients_) + 1;
  std::vector<double*> unknowns;
  for (Index n = 0; n < length_; ++n) {
    unknowns.insert(unknowns.end(), {&half_weights_[n], &whole_weights_[n]});
    for (Index f = 0; f < length_; ++f) {
      if (usual(n, f) != 0) unknowns.push_back(&changes_[n * length_ + f]);
    }
  }
  std::vector<Wave> waves;
  for (int n = 0; n < 2 * fitted_waves; ++n) {
    const double k = highest_wavenumber * (n % fitted_waves + 0.5) / fitted_waves;
    waves.push_back({k, n < fitted_waves ? 0 : std::numbers::pi / 2,
                     2 * numerical_wavenumber(coefficients_, k / 2)});
  }
  const auto errors = [&] {
    std::vector<double> all(unknowns.size());  // the penalties come first
    for (const Wave& wave : waves) {
      for (Index row = 0; row < length_; ++row) {
        double at_half = -half_weight(row) * wave.slope(row, 0.5);
        double at_whole = whole_weight(row) * wave.slope(row, 0) + (row == 0 ? wave.at(0, 0) : 0);
        for (Index other = 0; other < reach; ++other) {
          at_half += (*this)(row, other) * wave.at(other, 0);
          at_whole += (*this)(other, row) * wave.at(other, 0.5);
        }
        for (const double error : {at_half, at_whole})
          all.push_back(error / std::pow(wave.wavenumber, 4));
      }
    }
    return all;
  };
  const std::vector<double> before = errors();
  std::vector<std::vector<double>> columns;
  for (double* const unknown : unknowns) {
    *unknown += 1;
    std::vector<double> column = errors();
    *unknown -= 1;
    std::ranges::transform(column, before, column.begin(), std::minus());
    column[columns.size()] = change_penalty;
    columns.push_back(std::move(column));
  }
  const std::vector<double> steps = least_squares(std::move(columns), before);
  for (std::size_t n = 0; n < unknowns.size(); ++n) *unknowns[n] -= steps[n];
}

double surface_wave_error(int radius, double phase_a_cell) {
  if (radius == 1) return 0.023 * std::pow(phase_a_cell, 2);
  if (radius == 2) return 0.0095 * std::pow(phase_a_cell, 2.7);
  return 0.0065 * std::pow(phase_a_cell, radius == 3 ? 3.5 : 4);
}

}  // namespace ridgepoint::iwave
