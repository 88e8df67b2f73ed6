// Kokkos as the project uses it. Whatever differs between Kokkos 3 and 4 belongs in this header.
#pragma once

#include <Kokkos_Core.hpp>

#include <numeric>

#include "common/base/box.hpp"
#include "common/parallel/device.hpp"

namespace ridgepoint {

using HostSpace = Kokkos::DefaultHostExecutionSpace;
using HostRange = Kokkos::RangePolicy<HostSpace, Kokkos::IndexType<Index>>;

using DeviceRange = Kokkos::RangePolicy<Kokkos::IndexType<Index>>;

/// Kokkos' own warnings are off, because it prints them on every rank. The shared main says
/// what matters, once. The ranks of a node take its GPUs in turn.
inline void initialize_kokkos(int threads, [[maybe_unused]] int rank_in_node) {
#if KOKKOS_VERSION >= 30700
  Kokkos::InitializationSettings settings;
  settings.set_num_threads(threads).set_disable_warnings(true);
#ifdef RIDGEPOINT_GPU
  settings.set_device_id(rank_in_node % std::max(Kokkos::num_devices(), 1));
#endif
  Kokkos::initialize(settings);
#else
  Kokkos::InitArguments arguments;
  arguments.num_threads = threads;
  arguments.disable_warnings = true;
  Kokkos::initialize(arguments);
#endif
}

/// On a CPU, one thread does the work of a whole team.
constexpr int team_size(int on_a_gpu) { return is_gpu_build ? on_a_gpu : 1; }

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

/// The sum of `term(i, j, k)` over a box. A team adds up one plane, and the host adds up the
/// planes. So on a CPU the order does not depend on the number of threads.
template <class Term>
double sum_over_points(const char* label, const Box& box, const Term& term) {
  using Team = Kokkos::TeamPolicy<>::member_type;
  const Kokkos::View<double*> planes("planes", box.extent(2));
  const Kokkos::TeamPolicy<> teams(static_cast<int>(box.extent(2)), team_size(8), team_size(32));
  Kokkos::parallel_for(
      label, teams, KOKKOS_LAMBDA(const Team& team) {
        const Index k = box.lo[2] + team.league_rank();
        double plane = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, box.lo[1], box.hi[1]),
            [&](Index j, double& rows) {
              double row = 0;
              Kokkos::parallel_reduce(
                  Kokkos::ThreadVectorRange(team, box.lo[0], box.hi[0]),
                  [&](Index i, double& part) { part += term(i, j, k); }, row);
              rows += row;
            },
            plane);
        Kokkos::single(Kokkos::PerTeam(team), [&] { planes(team.league_rank()) = plane; });
      });
  const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), planes);
  return std::accumulate(on_host.data(), on_host.data() + on_host.size(), 0.0);
}

}  // namespace ridgepoint
