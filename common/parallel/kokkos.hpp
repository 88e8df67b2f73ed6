// Kokkos as the project uses it. Whatever differs between Kokkos 3 and 4 belongs in this header.
#pragma once

#include <Kokkos_Core.hpp>

#include "common/base/box.hpp"

namespace ridgepoint {

using HostSpace = Kokkos::DefaultHostExecutionSpace;
using HostRange = Kokkos::RangePolicy<HostSpace, Kokkos::IndexType<Index>>;

/// Kokkos' own warnings are off, because it prints them on every rank. The shared main says
/// what matters, once.
inline void initialize_kokkos(int threads) {
#if KOKKOS_VERSION >= 30700
  Kokkos::initialize(
      Kokkos::InitializationSettings().set_num_threads(threads).set_disable_warnings(true));
#else
  Kokkos::InitArguments arguments;
  arguments.num_threads = threads;
  arguments.disable_warnings = true;
  Kokkos::initialize(arguments);
#endif
}

/// Calls `kernel(i, j, k)` for every point of a box, and waits for it. A team takes a row: on a
/// CPU that is one thread with a plain loop, and on a GPU a block of threads.
template <class Kernel>
void parallel_points(const char* label, const Box& box, const Kernel& kernel) {
  using Team = Kokkos::TeamPolicy<>::member_type;
  const Index i0 = box.lo[0];
  const Index j0 = box.lo[1];
  const Index k0 = box.lo[2];
  const Index length = box.extent(0);
  const Index rows = box.extent(1);
  const Kokkos::TeamPolicy<> teams(static_cast<int>(rows * box.extent(2)), Kokkos::AUTO);
  Kokkos::parallel_for(
      label, teams, KOKKOS_LAMBDA(const Team& team) {
        const Index j = j0 + team.league_rank() % rows;
        const Index k = k0 + team.league_rank() / rows;
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, length),
                             [&](Index i) { kernel(i0 + i, j, k); });
      });
  Kokkos::fence();
}

}  // namespace ridgepoint
