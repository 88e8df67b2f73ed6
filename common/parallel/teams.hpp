// Teams of threads that share scratch memory. On a GPU a team is a block of threads, and its
// scratch is on the chip if it fits there. On a CPU a team is one thread.
#pragma once

#include <cstdint>

#include "common/parallel/kokkos.hpp"
#include "common/simd/scalar.hpp"

namespace ridgepoint {

inline constexpr int most_threads_in_a_team = 256;

/// Any GPU gives a team 48 KiB on the chip, of which Kokkos takes 8 bytes for each thread. Its own
/// scratch_size_max() allows for 1024 threads.
inline constexpr int most_scratch_on_the_chip = 47'000;

/// What a kernel gets.
template <class Number = double>
struct Team {
  const Kokkos::TeamPolicy<>::member_type& member;
  Number* scratch;  ///< not initialised

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int number() const { return member.league_rank(); }

  /// Shares the calls `task(n)`, for 0 <= n < count, among the threads, and waits for them all.
  template <class Task>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(int count, const Task& task) const {
    for (int n = member.team_rank(); n < count; n += member.team_size()) task(n);
    member.team_barrier();
  }

  /// The same with `use(n, load(n))`. A thread does `at_once` loads before it uses one. The
  /// compiler cannot arrange that, because for all it knows a use may change what is loaded next.
  template <int at_once, class Load, class Use>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_loaded(int count, const Load& load,
                                                   const Use& use) const {
    constexpr int each = is_gpu_build ? at_once : 1;
    const int threads = member.team_size();
    for (int first = member.team_rank(); first < count; first += each * threads) {
      std::array<decltype(load(0)), each> loaded{};
      RIDGEPOINT_UNROLL(9)
      for (int m = 0; m < each; ++m) {
        if (first + m * threads < count) loaded[m] = load(first + m * threads);
      }
      RIDGEPOINT_UNROLL(9)
      for (int m = 0; m < each; ++m) {
        if (first + m * threads < count) use(first + m * threads, loaded[m]);
      }
    }
    member.team_barrier();
  }
};

struct League {
  Index teams = 0;
  Index items = most_threads_in_a_team;  ///< the most that a team's threads can share
  Index scratch = 0;                     ///< numbers for each team
};

/// What the compiler is told of a launch. It gives a thread so few registers that `resident` teams
/// fit a multiprocessor together, and those hide each other's waits; 0 leaves the choice to it. If
/// the scratch is known to fit the chip, the kernel is not compiled for the main memory too.
template <int threads = most_threads_in_a_team, int resident = 0, bool scratch_fits = false>
struct TeamBounds {
  using Launch = Kokkos::LaunchBounds<threads, resident>;
  static constexpr int most_threads = threads;
  static constexpr bool is_on_the_chip = scratch_fits;
};

/// With a constant `level`, the compiler knows which memory the scratch is in.
template <int level, class Number, class Kernel>
struct WithScratch {
  Kernel kernel;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& member) const {
    // Asking for no bytes cannot fail, so that the pointer is known not to be null.
    auto* const start = static_cast<char*>(member.team_scratch(level).get_shmem(0));
    const auto gap = -reinterpret_cast<std::uintptr_t>(start) % alignof(Number);
    kernel(Team<Number>{member, reinterpret_cast<Number*>(start + gap)});
  }
};

/// Calls `kernel(team)` on every thread of every team, and waits for them.
template <class Number = double, class Bounds = TeamBounds<>, class Kernel>
void parallel_teams(const char* label, const League& league, const Kernel& kernel) {
  if (league.teams == 0) return;
  const auto threads = std::clamp<Index>(round_up(league.items, 32), 32, Bounds::most_threads);
  const auto bytes = static_cast<int>(league.scratch * sizeof(Number) + alignof(Number));
  const auto launch = [&]<int level> {
    Kokkos::TeamPolicy<typename Bounds::Launch> policy(static_cast<int>(league.teams),
                                                       team_size(static_cast<int>(threads)));
    policy.set_scratch_size(level, Kokkos::PerTeam(round_up(bytes, 8)));
    Kokkos::parallel_for(label, light_weight(policy), WithScratch<level, Number, Kernel>{kernel});
    Kokkos::fence();
  };
  if constexpr (is_gpu_build) {
    if (Bounds::is_on_the_chip || bytes <= most_scratch_on_the_chip)
      return launch.template operator()<0>();
  }
  if constexpr (!is_gpu_build || !Bounds::is_on_the_chip) launch.template operator()<1>();
}

/// Calls `task.operator()<size>()` if a GPU has a kernel for that size, and else with 0 for any
/// size. A GPU divides slowly, and keeps more loads in flight in loops that are unrolled.
template <int least, int most, class Task>
void with_size(Index size, const Task& task) {
  if constexpr (!is_gpu_build || least > most) {
    task.template operator()<0>();
  } else {
    size == least ? task.template operator()<least>() : with_size<least + 1, most>(size, task);
  }
}

}  // namespace ridgepoint
