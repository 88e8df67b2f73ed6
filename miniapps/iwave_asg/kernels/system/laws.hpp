// What the equations do with the derivatives at one point. Every variant uses these formulas, with
// `Value` a number or a SIMD pack of them, and so all variants round alike.
#pragma once

#include <type_traits>

#include "common/simd/scalar.hpp"
#include "miniapps/iwave_asg/kernels/system/update.hpp"

namespace ridgepoint::iwave {

/// One update at the point, or the pack of points, that is `at` items from (0, 0, 0).
template <class Value, class Real>
class Laws {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Laws(const Update<Real>& update, Index at) : u_(update), at_(at) {}

  /// `d` are the differences of its terms, and `Kind` is its LawKind.
  template <class Kind>
  KOKKOS_FORCEINLINE_FUNCTION void apply(const std::array<Value, 3>& d, bool on_surface) const {
    constexpr Law law = Kind::law;
    constexpr int terms = Kind::terms;
    if constexpr (law == Law::normal_stress) {
      normal_stresses({Value(u_.terms[0].scale) * d[0],
                       terms == 3 ? Value(u_.terms[1].scale) * d[1] : constant(0),
                       Value(u_.terms[terms - 1].scale) * d[terms - 1]},
                      on_surface);
    } else {
      Value sum = Value(u_.terms[0].scale) * d[0];
      if constexpr (terms > 1) sum = mul_add(Value(u_.terms[1].scale), d[1], sum);
      if constexpr (terms > 2) sum = mul_add(Value(u_.terms[2].scale), d[2], sum);
      if constexpr (law == Law::momentum) momentum(sum);
      if constexpr (law == Law::pressure) pressure(sum);
      if constexpr (law == Law::shear_stress) shear_stress(sum);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static Value constant(double value) { return Value(Real(value)); }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_lossy() const {
    return u_.relaxation.mechanisms > 0;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Value load(const Real* array) const {
    if constexpr (std::is_same_v<Value, Real>) {
      return array[at_];
    } else {
      return Value::load(array + at_);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(const Value& value, Real* array) const {
    if constexpr (std::is_same_v<Value, Real>) {
      array[at_] = value;
    } else {
      value.store(array + at_);
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Value sum_of_four(const NodeMean<Real>& mean) const {
    const Real* const far = mean.values + mean.second_step;
    return (load(mean.values) + load(mean.values + mean.first_step)) +
           (load(far) + load(far + mean.first_step));
  }

  /// The terms' scales hold the half that makes a mean of the two buoyancies.
  KOKKOS_FORCEINLINE_FUNCTION void momentum(const Value& force) const {
    const Value buoyancy =
        load(u_.buoyancy.values) + load(u_.buoyancy.values + u_.buoyancy.first_step);
    store(mul_add(buoyancy, force, load(u_.targets[0])), u_.targets[0]);
  }

  KOKKOS_FORCEINLINE_FUNCTION void pressure(const Value& compression) const {
    Value p = mul_add(load(u_.modulus), compression, load(u_.targets[0]));
    if (is_lossy()) p = relaxed(0, p, load(u_.modulus_loss) * compression);
    store(p, u_.targets[0]);
  }

  /// The shear modulus is the harmonic mean of the four nodes', and so 0 next to a fluid.
  KOKKOS_FORCEINLINE_FUNCTION void shear_stress(const Value& strain) const {
    const Value elastic = constant(4) / sum_of_four(u_.shear_compliance) * strain;
    Value stress = load(u_.targets[0]) + elastic;
    if (is_lossy())
      stress = relaxed(0, stress, constant(0.25) * sum_of_four(u_.shear_loss) * elastic);
    store(stress, u_.targets[0]);
  }

  struct Moduli {
    Value lambda;
    Value twice_mu;
  };

  KOKKOS_FORCEINLINE_FUNCTION void normal_stresses(std::array<Value, 3> strain,
                                                   bool on_surface) const {
    const Moduli elastic{load(u_.modulus), constant(2) / load(u_.shear_compliance.values)};
    Moduli lost{constant(0), constant(0)};
    if (is_lossy()) lost = {load(u_.modulus_loss), load(u_.shear_loss.values) * elastic.twice_mu};
    const Value horizontal = strain[0] + strain[1];
    if (on_surface) strain[2] = free_strain(elastic, lost, horizontal);
    const Value dilatation = horizontal + strain[2];
    const Value isotropic = elastic.lambda * dilatation;
    RIDGEPOINT_UNROLL(3)
    for (int n = 0; n < 3; ++n) {
      Value stress = load(u_.targets[n]) + mul_add(elastic.twice_mu, strain[n], isotropic);
      if (is_lossy())
        stress = relaxed(n, stress, mul_add(lost.twice_mu, strain[n], lost.lambda * dilatation));
      store(n == 2 && on_surface ? constant(0) : stress, u_.targets[n]);
    }
  }

  /// The vertical strain that leaves no traction on a free surface.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Value free_strain(Moduli moduli, const Moduli& lost,
                                                              const Value& horizontal) const {
    const Relaxation<Real>& r = u_.relaxation;
    Value remembered = constant(0);
    RIDGEPOINT_ROLLED
    for (int l = 0; l < r.mechanisms; ++l) {
      moduli = {mul_sub(Value(r.gain[l]), lost.lambda, moduli.lambda),
                mul_sub(Value(r.gain[l]), lost.twice_mu, moduli.twice_mu)};
      remembered = mul_add(Value(r.decay[l]) + constant(1), load(r.memory[2][l]), remembered);
    }
    const Value p_modulus = moduli.lambda + moduli.twice_mu;
    return mul_sub(moduli.lambda / p_modulus, horizontal, remembered / p_modulus);
  }

  /// Advances a stress's memory variables by the trapezoidal rule, and takes them off it.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Value relaxed(int target, Value stress,
                                                          const Value& lost) const {
    const Relaxation<Real>& r = u_.relaxation;
    RIDGEPOINT_ROLLED
    for (int l = 0; l < r.mechanisms; ++l) {
      const Value before = load(r.memory[target][l]);
      const Value after = mul_add(Value(r.decay[l]), before, Value(r.gain[l]) * lost);
      store(after, r.memory[target][l]);
      stress = stress - (before + after);
    }
    return stress;
  }

  const Update<Real>& u_;
  Index at_;
};

/// A difference with the `weights` of a special stencil. `f` is as for staggered_difference().
template <class Value, class Real, class Samples>
KOKKOS_FORCEINLINE_FUNCTION Value weighted_difference(int radius, const Real* weights, Samples f) {
  Value sum = Value(weights[0]) * f(1 - radius);
  for (int n = 1; n < 2 * radius; ++n) sum = mul_add(Value(weights[n]), f(n + 1 - radius), sum);
  return sum;
}

/// The kind of an update, as compile-time values.
template <Law of_law, int of_terms>
struct LawKind {
  static constexpr Law law = of_law;
  static constexpr int terms = of_terms;
};

/// Calls `kernel(LawKind<...>{})`, for the kind that an update has.
template <class Real, class Kernel>
KOKKOS_FORCEINLINE_FUNCTION void specialise_law(const Update<Real>& u, const Kernel& kernel) {
  const int terms = u.term_count;
  switch (u.law) {
    case Law::momentum:
      if (terms == 1) return kernel(LawKind<Law::momentum, 1>{});
      if (terms == 2) return kernel(LawKind<Law::momentum, 2>{});
      return kernel(LawKind<Law::momentum, 3>{});
    case Law::pressure:
      if (terms == 2) return kernel(LawKind<Law::pressure, 2>{});
      return kernel(LawKind<Law::pressure, 3>{});
    case Law::normal_stress:
      if (terms == 2) return kernel(LawKind<Law::normal_stress, 2>{});
      return kernel(LawKind<Law::normal_stress, 3>{});
    case Law::shear_stress:
      if (terms == 1) return kernel(LawKind<Law::shear_stress, 1>{});
      return kernel(LawKind<Law::shear_stress, 2>{});
  }
}

}  // namespace ridgepoint::iwave
