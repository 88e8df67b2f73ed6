// The physics of a hanging face, with `V` a number or a pack of them.
//
// The coarse face is interpolated to the four small ones, and the flux is found there. The small
// faces take it as from any neighbour. It returns to the coarse face by the interpolation's
// adjoint, so that what leaves one side enters the other, and energy can only be lost.
//
// On a curved face the projected normals differ from the coarse ones by a small defect R, which
// would stir a constant state. Two terms cancel it: flux(mean q, R) is taken from each node, and
// mean gradient(R, u) is added. They are transposes again, and R has a mean of zero, so energy and
// conservation are untouched.
#pragma once

#include "miniapps/dg_octree/kernels/access.hpp"

namespace ridgepoint::dg {

template <class Eq, class V>
struct MortarTerms {
  static constexpr int unknowns = Eq::sizes.unknowns;
  static constexpr int waves = Eq::sizes.waves;
  static constexpr int normals = Eq::sizes.normal;
  static constexpr int couplings = Eq::sizes.couplings;
  static constexpr Index lanes = lanes_of<V>;
  using Unknowns = Values<V, unknowns>;

  /// Over the coarse face.
  struct Means {
    Unknowns state;
    Unknowns gradient;
  };

  KOKKOS_FORCEINLINE_FUNCTION static Means means(const Operator& op, const MortarBatch& batch,
                                                 const double* traces) {
    Means mean{zeros<V, unknowns>(), zeros<V, unknowns>()};
    const double* state = traces + batch.state;
    for (Index b = 0, a = 0; b < op.n; ++b) {
      for (Index i = 0; i < op.n; ++i, ++a, state += unknowns * lanes) {
        const double weight = op.weights[i] * op.weights[b] / 4;
        add_multiple(weight, load<V, unknowns>(state), mean.state.data());
        auto u = zeros<V, waves>();
        add_multiple(weight, load<V, waves>(state), u.data());
        Eq::add_gradient(load<V, normals>(batch.defects.at(a)), u, mean.gradient);
      }
    }
    return mean;
  }

  /// Takes away what the coarse element does at a node with couplings of zero, and the defect.
  KOKKOS_FORCEINLINE_FUNCTION static Unknowns coarse_rate(const MortarBatch& batch,
                                                          const double* traces, const Means& mean,
                                                          Index a) {
    const auto q = load<V, unknowns>(traces + batch.state + a * unknowns * lanes);
    const auto normal = load<V, normals>(batch.coarse_normals.at(a));
    const auto idle = Eq::jump(q, normal, zeros<V, couplings>(), zeros<V, waves>());
    Unknowns rate = mean.gradient;
    add_multiple(-1, face_rate(q, normal, idle), rate.data());
    add_multiple(-1, Eq::flux(mean.state, load<V, normals>(batch.defects.at(a))), rate.data());
    return rate;
  }

  /// At a node of one part: writes its outgoing waves to the traces, and returns its rate.
  KOKKOS_FORCEINLINE_FUNCTION static Unknowns exchange_waves(const MortarBatch& batch, int part,
                                                             Index a, const Unknowns& q,
                                                             const double* incoming,
                                                             double* traces) {
    const auto normal = load<V, normals>(batch.normals[part].at(a));
    const auto coupling = load<V, couplings>(batch.couplings[part].at(a));
    store(Eq::outgoing(q, normal, coupling), traces + batch.outgoing[part] + a * waves * lanes);
    return face_rate(q, normal, Eq::jump(q, normal, coupling, load<V, waves>(incoming)));
  }

  template <class Normal>
  KOKKOS_FORCEINLINE_FUNCTION static Unknowns face_rate(const Unknowns& q, const Normal& normal,
                                                        const Jump<V, waves>& jump) {
    Unknowns rate = zeros<V, unknowns>();
    const auto flux = Eq::flux(q, normal);
    for (int c = 0; c < waves; ++c) rate[c] = flux[c] + jump.flux[c];
    Eq::add_gradient(normal, jump.u, rate);
    return rate;
  }
};

}  // namespace ridgepoint::dg
