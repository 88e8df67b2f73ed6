// CODATA 2022, in SI units.
#pragma once

namespace ridgepoint {

inline constexpr double light_speed = 299'792'458;
inline constexpr double elementary_charge = 1.602176634e-19;
inline constexpr double electron_mass = 9.1093837139e-31;
inline constexpr double permittivity = 8.8541878188e-12;

}  // namespace ridgepoint
