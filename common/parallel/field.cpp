#include "common/parallel/field.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>

#include "common/parallel/threads.hpp"

namespace ridgepoint {
namespace {

constexpr Index page_bytes = 4096;
constexpr Index stagger_bytes = 11 * simd::cache_line_bytes;

/// A stencil streams through dozens of pages at once, more than the TLB holds.
void ask_for_huge_pages([[maybe_unused]] void* first_page, [[maybe_unused]] Index bytes) {
#ifdef MADV_HUGEPAGE
  madvise(first_page, round_down(bytes, page_bytes), MADV_HUGEPAGE);
#endif
}

}  // namespace

template <class T>
Field<T> make_field(const std::string& label, const Layout& layout, int stagger) {
  constexpr Index item = sizeof(T);
  const Index shift = stagger * stagger_bytes % page_bytes / item;
  const Kokkos::View<T*> values(Kokkos::view_alloc(Kokkos::WithoutInitializing, label),
                                layout.size + shift + page_bytes / item);
  const auto address = static_cast<Index>(reinterpret_cast<std::uintptr_t>(values.data()));
  const Index to_page = (round_up(address, page_bytes) - address) / item;
  ask_for_huge_pages(values.data() + to_page, layout.size * item);

  const auto size = static_cast<Index>(values.size());
  const int threads = thread_count();
  parallel_tasks("first_touch", threads, [&](Index n) {
    std::fill(values.data() + part_begin(size, threads, n),
              values.data() + part_begin(size, threads, n + 1), T{});
  });
  return {values, to_page + shift + layout.origin, layout.row_pitch, layout.plane_pitch};
}

template Field<float> make_field(const std::string&, const Layout&, int);
template Field<double> make_field(const std::string&, const Layout&, int);

}  // namespace ridgepoint
