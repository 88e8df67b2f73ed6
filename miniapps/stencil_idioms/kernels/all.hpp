// The list of idioms, for code that is compiled for each of them.
#pragma once

#include <string_view>

#include "miniapps/stencil_idioms/kernels/solvers.hpp"

namespace ridgepoint::idioms {

/// Calls `visit.template operator()<Idiom, loop>()` for every loop of every idiom.
template <class Visit>
void for_each_loop(Visit visit) {
  const auto one = [&]<class Idiom> {
    visit.template operator()<Idiom, 0>();
    if constexpr (Idiom::traits.loop_count() > 1) visit.template operator()<Idiom, 1>();
  };
  [&]<class... Idiom>(Idiom...) { (one.template operator()<Idiom>(), ...); }(
      Stream{}, Point3{}, Point5{}, Point9{}, Point7{}, Point27{}, Streams{}, Gather{}, Scatter{},
      Heat3d{}, Poisson{}, Awp{}, Jacobi2d{}, Wave25{});
}

/// `Family::kernel<Idiom, loop, Real>` for the idiom of that name, if it climbs to `rung`.
template <class Family, Ladder rung, class Real>
BlockKernel<Real> look_up(std::string_view name, int wanted) {
  BlockKernel<Real> found = nullptr;
  for_each_loop([&]<class Idiom, int loop> {
    if constexpr (Idiom::traits.ladder >= rung) {
      if (name == Idiom::traits.name && loop == wanted)
        found = Family::template kernel<Idiom, loop, Real>;
    }
  });
  return found;
}

}  // namespace ridgepoint::idioms
