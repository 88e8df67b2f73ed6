// The three equations by name, and how many numbers of each kind a node has.
#pragma once

namespace ridgepoint::dg {

enum class Equation { advection, acoustic, elastic };

inline constexpr int highest_degree = 12;
inline constexpr int most_unknowns = 9;

struct Sizes {
  int unknowns;
  int waves;      ///< the numbers that cross a face
  int normal;     ///< in a scaled normal
  int masses;     ///< the coefficients of the inverse mass matrix
  int couplings;  ///< the coefficients of the upwind flux, on a face
};

constexpr Sizes sizes_of(Equation equation) {
  if (equation == Equation::advection) return {1, 1, 1, 1, 1};
  if (equation == Equation::acoustic) return {4, 1, 3, 2, 2};
  return {9, 3, 3, 3, 4};
}

/// Twice the energy for each unit of quadrature weight.
constexpr double energy_norm(Equation equation, const double* q, const double* inverse_masses) {
  const auto square = [&](int first) {
    return q[first] * q[first] + q[first + 1] * q[first + 1] + q[first + 2] * q[first + 2];
  };
  if (equation == Equation::advection) return q[0] * q[0] / inverse_masses[0];
  if (equation == Equation::acoustic)
    return q[0] * q[0] / inverse_masses[0] + square(1) / inverse_masses[1];
  const double mu = inverse_masses[1];
  const double lambda = inverse_masses[2];
  const double trace = q[3] + q[4] + q[5];
  return square(0) / inverse_masses[0] +
         (square(3) + 2 * square(6) - lambda / (3 * lambda + 2 * mu) * trace * trace) / (2 * mu);
}

}  // namespace ridgepoint::dg
