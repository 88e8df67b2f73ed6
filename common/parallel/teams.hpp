// Teams of threads that share scratch memory. On a GPU a team is a block of threads, and its
// scratch is on the chip if it fits there. On a CPU a team is one thread.
#pragma once

#include "common/parallel/kokkos.hpp"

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
};

struct League {
  Index teams = 0;
  Index items = most_threads_in_a_team;  ///< the most that a team's threads can share
  Index scratch = 0;                     ///< numbers for each team
};

/// Calls `kernel(team)` on every thread of every team, and waits for them.
template <class Number = double, class Kernel>
void parallel_teams(const char* label, const League& league, const Kernel& kernel) {
  using Policy = Kokkos::TeamPolicy<Kokkos::LaunchBounds<most_threads_in_a_team>>;
  if (league.teams == 0) return;
  const auto threads = std::clamp<Index>(round_up(league.items, 32), 32, most_threads_in_a_team);
  const auto bytes = static_cast<int>(round_up(league.scratch * Index{sizeof(Number)}, 8));
  const int room = is_gpu_build ? most_scratch_on_the_chip : Policy::scratch_size_max(0);
  const int level = bytes + 64 <= room ? 0 : 1;
  Policy policy(static_cast<int>(league.teams), team_size(static_cast<int>(threads)));
  policy.set_scratch_size(level, Kokkos::PerTeam(bytes));
  Kokkos::parallel_for(
      label, policy, KOKKOS_LAMBDA(const Kokkos::TeamPolicy<>::member_type& member) {
        kernel(Team<Number>{member,
                            static_cast<Number*>(member.team_scratch(level).get_shmem(bytes))});
      });
  Kokkos::fence();
}

}  // namespace ridgepoint
