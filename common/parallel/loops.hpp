// The plain loops and reductions that run on the device. Each waits for its kernel, so that the
// region around it times it truly.
#pragma once

#include "common/parallel/views.hpp"

namespace ridgepoint {

/// Calls `kernel(n)` for 0 <= n < count.
template <class Kernel>
void parallel_range(const char* label, Index count, const Kernel& kernel) {
  if (count == 0) return;
  Kokkos::parallel_for(label, DeviceRange(0, count), kernel);
  Kokkos::fence();
}

/// A box as *runs* along x. A thread of a GPU takes a single point, so that the loads of
/// neighbouring threads are coalesced, and a thread of a CPU a whole row.
struct Runs {
  Box box;

  [[nodiscard]] constexpr Index length() const { return is_gpu_build ? 1 : box.extent(0); }
  [[nodiscard]] constexpr Index count() const { return box.empty() ? 0 : box.size() / length(); }
  [[nodiscard]] constexpr Index3 first(Index run) const {
    if (is_gpu_build) return box.point(run);
    return {box.lo[0], box.lo[1] + run % box.extent(1), box.lo[2] + run / box.extent(1)};
  }
};

/// Calls `kernel(point)` for every point of a box. It suits boxes of any shape, such as halos.
template <class Kernel>
void parallel_box(const char* label, const Box& box, const Kernel& kernel) {
  const Runs runs{box};
  parallel_range(
      label, runs.count(), KOKKOS_LAMBDA(Index run) {
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): no store aliases a copy
        const Kernel own = kernel;
        Index3 at = runs.first(run);
        for (Index left = runs.length(); left > 0; --left, ++at[0]) own(at);
      });
}

/// So many numbers that are reduced together.
template <std::size_t count>
using Partials = std::array<double, count>;

/// Calls `term(n, partials)` for 0 <= n < size, and returns the partials of each thread, which
/// start at zero. Their number is fixed, so a CPU's sums do not depend on its threads.
template <std::size_t count, class Term>
HostView<Partials<count>> partial_results(const char* label, Index size, const Term& term) {
  const bool strided = memory_is_separate();
  const Index threads = std::min<Index>(size, is_gpu_build ? 32768 : 256);
  const auto results = device_view<Partials<count>>("partials", threads);
  parallel_range(
      label, threads, KOKKOS_LAMBDA(Index thread) {
        Partials<count> partials{};
        const Index end = strided ? size : part_begin(size, threads, thread + 1);
        for (Index n = strided ? thread : part_begin(size, threads, thread); n < end;
             n += strided ? threads : 1)
          term(n, partials);
        results(thread) = partials;
      });
  return copy_to_host(results);
}

/// The term adds to the partials.
template <std::size_t count, class Term>
Partials<count> sums_over(const char* label, Index size, const Term& term) {
  const auto results = partial_results<count>(label, size, term);
  Partials<count> sums{};
  for (const Partials<count>& partials : span_of(results)) {
    for (std::size_t c = 0; c < count; ++c) sums[c] += partials[c];
  }
  return sums;
}

/// The term raises the partials, with max_abs().
template <std::size_t count, class Term>
Partials<count> largest_over(const char* label, Index size, const Term& term) {
  const auto results = partial_results<count>(label, size, term);
  Partials<count> most{};
  for (const Partials<count>& partials : span_of(results)) {
    for (std::size_t c = 0; c < count; ++c) most[c] = std::max(most[c], partials[c]);
  }
  return most;
}

/// Makes a term for the points of a box one for its runs.
template <class Term>
struct TermOfRuns {
  Runs runs;
  Term term;

  template <class Result>
  KOKKOS_FUNCTION void operator()(Index run, Result& partials) const {
    Index3 at = runs.first(run);
    for (Index left = runs.length(); left > 0; --left, ++at[0]) term(at, partials);
  }
};

template <std::size_t count, class Term>
Partials<count> sums_over(const char* label, const Box& box, const Term& term) {
  return sums_over<count>(label, Runs{box}.count(), TermOfRuns<Term>{{box}, term});
}

template <std::size_t count, class Term>
Partials<count> largest_over(const char* label, const Box& box, const Term& term) {
  return largest_over<count>(label, Runs{box}.count(), TermOfRuns<Term>{{box}, term});
}

}  // namespace ridgepoint
