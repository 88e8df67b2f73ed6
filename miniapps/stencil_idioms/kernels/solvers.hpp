// Small solvers that are built from the patterns. The spacing and the time step are 1, and all
// fields are zero outside the grid.
#pragma once

#include "miniapps/stencil_idioms/kernels/patterns.hpp"

namespace ridgepoint::idioms {

/// Jacobi's iteration for Laplace's equation.
struct Jacobi2d {
  static constexpr Traits traits{
      .name = "jacobi2d", .dimensions = 2, .reach = 1, .flops = 4, .ladder = Ladder::time_blocked};

  template <int loop, class At>
  KOKKOS_FORCEINLINE_FUNCTION static void update(At& at) {
    at.store(next, (pair(at, now, 0) + pair(at, now, 1)) * at.constant(0.25));
  }
};

/// du/dt = 0.1 laplace u, by Euler's method.
struct Heat3d {
  static constexpr Traits traits{.name = "heat3d", .dimensions = 3, .reach = 1, .flops = 9};

  template <int loop, class At>
  KOKKOS_FORCEINLINE_FUNCTION static void update(At& at) {
    const auto u = at(now);
    at.store(next, mul_add(at.constant(0.1), mul_add(at.constant(-6), u, faces(at)), u));
  }
};

/// Jacobi's iteration for -laplace u = f, where 6 laplace u = 2 faces + edges - 24 u.
struct Poisson {
  static constexpr int source = 2;
  static constexpr Traits traits{.name = "poisson",
                                 .dimensions = 3,
                                 .reach = 1,
                                 .flops = 21,
                                 .arrays = {"now", "next", "source"}};

  template <int loop, class At>
  KOKKOS_FORCEINLINE_FUNCTION static void update(At& at) {
    const auto sum = mul_add(at.constant(1.0 / 12), faces(at), at.constant(0.25) * at(source));
    at.store(next, mul_add(at.constant(1.0 / 24), edges(at), sum));
  }
};

/// d2u/dt2 = c^2 laplace u, at order 8. `next` holds the step before until it is overwritten.
struct Wave25 {
  static constexpr int speed_squared = 2;
  static constexpr Traits traits{.name = "wave25",
                                 .dimensions = 3,
                                 .reach = 4,
                                 .flops = 41,
                                 .arrays = {"now", "next", "speed_squared"},
                                 .ladder = Ladder::time_blocked,
                                 .material = {0.05, 0.15}};  // stable up to 0.205

  template <class At, class Value>
  KOKKOS_FORCEINLINE_FUNCTION static Value add_axis(At& at, int axis, Value sum) {
    sum = mul_add(at.constant(8.0 / 5), pair(at, now, axis, 1), sum);
    sum = mul_add(at.constant(-1.0 / 5), pair(at, now, axis, 2), sum);
    sum = mul_add(at.constant(8.0 / 315), pair(at, now, axis, 3), sum);
    return mul_add(at.constant(-1.0 / 560), pair(at, now, axis, 4), sum);
  }

  template <int loop, class At>
  KOKKOS_FORCEINLINE_FUNCTION static void update(At& at) {
    const auto centre = at.constant(-3 * 205.0 / 72) * at(now);
    const auto laplacian = add_axis(at, 1, add_axis(at, 0, add_axis(at, 2, centre)));
    at.store(next, mul_add(at(speed_squared), laplacian, (at(now) + at(now)) - at(next)));
  }
};

/// Elastic waves in velocity and stress, on a staggered grid at order 4, as in AWP-ODC. Normal
/// stresses lie on the nodes, v_a half a point further along a, and s_ab along both a and b.
struct Awp {
  enum : int { vx, vy, vz, sxx, syy, szz, syz, sxz, sxy, buoyancy, lambda, mu };
  static constexpr Traits traits{.name = "awp",
                                 .dimensions = 3,
                                 .reach = 2,
                                 .flops = 63 + 79,
                                 .arrays = {"vx", "vy", "vz", "sxx", "syy", "szz", "syz", "sxz",
                                            "sxy", "buoyancy", "lambda", "mu"},
                                 .loops = {"velocity", "stress"},
                                 .in_place = true,
                                 .material = {0.1, 0.2}};

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION static auto along(At& at, int array, int axis, int n) {
    return at(array, axis == 0 ? n : 0, axis == 1 ? n : 0, axis == 2 ? n : 0);
  }

  /// The derivative half a point ahead (1) or behind (0).
  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION static auto slope(At& at, int array, int axis, int ahead) {
    const auto inner = along(at, array, axis, ahead) - along(at, array, axis, ahead - 1);
    const auto outer = along(at, array, axis, ahead + 1) - along(at, array, axis, ahead - 2);
    return mul_add(at.constant(9.0 / 8), inner, at.constant(-1.0 / 24) * outer);
  }

  static constexpr int stress(int a, int b) { return a == b ? sxx + a : syz + 3 - a - b; }

  template <int a, class At>
  KOKKOS_FORCEINLINE_FUNCTION static auto next_velocity(At& at) {
    const auto force = slope(at, stress(a, 0), 0, a == 0 ? 1 : 0) +
                       slope(at, stress(a, 1), 1, a == 1 ? 1 : 0) +
                       slope(at, stress(a, 2), 2, a == 2 ? 1 : 0);
    const auto mean = (at(buoyancy) + along(at, buoyancy, a, 1)) * at.constant(0.5);
    return mul_add(mean, force, at(vx + a));
  }

  template <int a, int b, class At>
  KOKKOS_FORCEINLINE_FUNCTION static auto next_shear(At& at) {
    const auto opposite = at(mu, a == 0 ? 1 : 0, a == 1 || b == 1 ? 1 : 0, b == 2 ? 1 : 0);
    const auto mean =
        ((at(mu) + opposite) + (along(at, mu, a, 1) + along(at, mu, b, 1))) * at.constant(0.25);
    return mul_add(mean, slope(at, vx + a, b, 1) + slope(at, vx + b, a, 1), at(stress(a, b)));
  }

  template <int loop, class At>
  KOKKOS_FORCEINLINE_FUNCTION static void update(At& at) {
    // The stores come last: for all that the compiler knows, each could change any input.
    if constexpr (loop == 0) {
      const std::array v{next_velocity<0>(at), next_velocity<1>(at), next_velocity<2>(at)};
      for (int a = 0; a < 3; ++a) at.store(vx + a, v[a]);
    } else {
      const auto exx = slope(at, vx, 0, 0);
      const auto eyy = slope(at, vy, 1, 0);
      const auto ezz = slope(at, vz, 2, 0);
      const auto volumetric = at(lambda) * (exx + eyy + ezz);
      const auto twice_mu = at.constant(2) * at(mu);
      const std::array s{mul_add(twice_mu, exx, at(sxx) + volumetric),
                         mul_add(twice_mu, eyy, at(syy) + volumetric),
                         mul_add(twice_mu, ezz, at(szz) + volumetric),
                         next_shear<1, 2>(at),
                         next_shear<0, 2>(at),
                         next_shear<0, 1>(at)};
      RIDGEPOINT_UNROLL(6)
      for (int n = 0; n < 6; ++n) at.store(sxx + n, s[n]);
    }
  }
};

}  // namespace ridgepoint::idioms
