#include "common/parallel/field.hpp"

#include <algorithm>

#include "common/parallel/huge_pages.hpp"
#include "common/parallel/threads.hpp"

namespace ridgepoint {
namespace {

constexpr Index stagger_bytes = 11 * simd::cache_line_bytes;

}  // namespace

template <class T>
Field<T> make_field(const std::string& label, const Layout& layout, int stagger) {
  constexpr Index item = sizeof(T);
  const Index shift = stagger * stagger_bytes % page_bytes / item;
  const Kokkos::View<T*> values(Kokkos::view_alloc(Kokkos::WithoutInitializing, label),
                                layout.size + shift + page_bytes / item);
  const Index to_page = bytes_to_page(values.data()) / item;
  ask_for_huge_pages(values.data(), layout.size * item);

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
