// The useful work for one particle and step, whatever the variant: that of a particle which stays
// in its cell. A multiply-add is two flops; a division, an inverse root and any other operation
// one, and a comparison none. A test runs the kernels on a counting type to hold these true.
#pragma once

#include "common/instrument/region.hpp"
#include "miniapps/pic_deposit/kernels/visit.hpp"

namespace ridgepoint::pic {

// By order, from 1.
inline constexpr std::array<double, 3> gather_flops{39, 250, 658};
inline constexpr std::array<std::array<double, 3>, 3> deposit_flops{{
    {96, 279, 588},   // esirkepov
    {138, 345, 690},  // direct
    {29, 93, 201},    // charge
}};
inline constexpr double boris_flops = 60;
inline constexpr double move_flops = 16;

/// A particle is read, and written if it is pushed. The grids are left out.
constexpr Work particle_work(int order, Deposit scheme, const Stages& stages, double number_bytes) {
  const double deposit = deposit_flops[static_cast<int>(scheme)][order - 1] +
                         (scheme == Deposit::charge ? 0 : move_flops);
  return {.flops = (stages.gather ? gather_flops[order - 1] : 0) + (stages.push ? boris_flops : 0) +
                   (stages.deposit ? deposit : 0),
          .bytes = (stages.push ? 2 : 1) * particle_members * number_bytes + sizeof(Cell)};
}

}  // namespace ridgepoint::pic
