// The units of chemistry, for a PQR file. Its lengths are in angstroms, and its charges in
// elementary charges. The medium is the vacuum.
#pragma once

namespace ridgepoint::fmm::chemistry {

/// e / (epsilon_0 angstrom), from CODATA 2018. It turns the potential q / (4 pi r) into volts, and
/// an energy into electronvolts.
inline constexpr double volts = 1.602176634e-19 / 8.8541878128e-12 / 1e-10;

/// The same for a mole of elementary charges. The calorie is the thermochemical one.
inline constexpr double kj_per_mol = volts * 1.602176634e-19 * 6.02214076e23 / 1e3;
inline constexpr double kcal_per_mol = kj_per_mol / 4.184;

}  // namespace ridgepoint::fmm::chemistry
