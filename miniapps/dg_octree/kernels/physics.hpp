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

}  // namespace ridgepoint::dg
