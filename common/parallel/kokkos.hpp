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

/// Kokkos 3 serves only the thread that started it, which it knows by a thread-local pointer. Call
/// this on that thread first, and then on any other before it launches a kernel, one at a time.
inline void lend_kokkos_to_this_thread() {
#if KOKKOS_VERSION < 30700 && defined(KOKKOS_ENABLE_OPENMP)
  static auto* const first = Kokkos::Impl::t_openmp_instance;
  if (Kokkos::Impl::t_openmp_instance == nullptr) Kokkos::Impl::t_openmp_instance = first;
#endif
}

/// A CPU's atomic addition of floating-point numbers is a loop, which is kept out of line.
template <class T>
#ifndef RIDGEPOINT_GPU
[[gnu::noinline]]
#endif
KOKKOS_FUNCTION void add_atomically(T* sum, T value) {
  Kokkos::atomic_add(sum, value);
}

/// On a CPU, one thread does the work of a whole team.
constexpr int team_size(int on_a_gpu) { return is_gpu_build ? on_a_gpu : 1; }

/// Has a kernel's data passed with its launch. Kokkos would first copy any that are larger than 512
/// bytes to a GPU's constant memory, and wait for that.
template <class Policy>
auto light_weight(const Policy& policy) {
  using Kokkos::Experimental::WorkItemProperty;
  return Kokkos::Experimental::require(policy, WorkItemProperty::HintLightWeight);
}

/// The parts of a box that the teams of a launch take.
struct TeamParts {
  Box box;
  Index3 shape;

  [[nodiscard]] constexpr Box league() const {
    return box_of({divide_up(box.extent(0), shape[0]), divide_up(box.extent(1), shape[1]),
                   divide_up(box.extent(2), shape[2])});
  }
  [[nodiscard]] constexpr Box operator[](Index team) const {
    const Index3 place = league().point(team);
    Box part = box;
    for (int axis = 0; axis < 3; ++axis) {
      const Index first = box.lo[axis] + place[axis] * shape[axis];
      part = part.clipped(axis, first, first + shape[axis]);
    }
    return part;
  }
};

/// A GPU needs many teams even if the grid is a single row or plane.
inline Index share_of_team(Index extent, Index on_a_gpu) {
  return memory_is_separate() ? on_a_gpu : std::max<Index>(extent, 1);
}

/// Calls `kernel(i, j, k)` for every point of a box, and waits for it. On a CPU a team is one
/// thread with a plain loop over a row. On a GPU it is a block of threads with part of a row.
template <class Kernel>
void parallel_points(const char* label, const Box& box, const Kernel& kernel) {
  using Team = Kokkos::TeamPolicy<>::member_type;
  const TeamParts parts{box, {share_of_team(box.extent(0), 1024), 1, 1}};
  const Kokkos::TeamPolicy<> teams(static_cast<int>(parts.league().size()), Kokkos::AUTO);
  Kokkos::parallel_for(
      label, teams, KOKKOS_LAMBDA(const Team& team) {
        const Box row = parts[team.league_rank()];
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, row.extent(0)),
                             [&](Index i) { kernel(row.lo[0] + i, row.lo[1], row.lo[2]); });
      });
  Kokkos::fence();
}

/// The sum of `term(i, j, k)` over a box. A team adds up a plane or part of one, and the host adds
/// up the teams' sums. So on a CPU the order does not depend on the number of threads.
template <class Term>
double sum_over_points(const char* label, const Box& box, const Term& term) {
  using Team = Kokkos::TeamPolicy<>::member_type;
  const TeamParts parts{box,
                        {share_of_team(box.extent(0), 1024), share_of_team(box.extent(1), 16), 1}};
  const Kokkos::View<double*> sums("sums", parts.league().size());
  const Kokkos::TeamPolicy<> teams(static_cast<int>(sums.size()), team_size(8), team_size(32));
  Kokkos::parallel_for(
      label, teams, KOKKOS_LAMBDA(const Team& team) {
        const Box part = parts[team.league_rank()];
        double sum = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, part.lo[1], part.hi[1]),
            [&](Index j, double& rows) {
              double row = 0;
              Kokkos::parallel_reduce(
                  Kokkos::ThreadVectorRange(team, part.lo[0], part.hi[0]),
                  [&](Index i, double& terms) { terms += term(i, j, part.lo[2]); }, row);
              rows += row;
            },
            sum);
        Kokkos::single(Kokkos::PerTeam(team), [&] { sums(team.league_rank()) = sum; });
      });
  const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), sums);
  return std::accumulate(on_host.data(), on_host.data() + on_host.size(), 0.0);
}

}  // namespace ridgepoint
