#include "common/parallel/field.hpp"

namespace ridgepoint {
namespace {

constexpr Index stagger_bytes = 11 * simd::cache_line_bytes;

}  // namespace

template <class T>
Field<T> make_field(const std::string& label, const Layout& layout, int stagger) {
  constexpr Index item = sizeof(T);
  const Index shift = stagger * stagger_bytes % page_bytes / item;
  const DeviceView<T> values = paged_view<T>(label, layout.size + shift);
  Kokkos::parallel_for(
      "first_touch", DeviceRange(0, layout.size + shift),
      KOKKOS_LAMBDA(Index n) { values(n) = 0; });
  Kokkos::fence();
  return {values, shift + layout.origin, layout.row_pitch, layout.plane_pitch};
}

template <class T>
void Field<T>::on_host(Access access, const std::function<void(const GridSpan<T>&)>& use) const {
  const HostView<T> mirror = mirror_of(values);
  Kokkos::deep_copy(mirror, values);
  use({mirror.data() + origin, row_pitch, plane_pitch});
  if (access == Access::write) Kokkos::deep_copy(values, mirror);
}

template struct Field<float>;
template struct Field<double>;
template Field<float> make_field(const std::string&, const Layout&, int);
template Field<double> make_field(const std::string&, const Layout&, int);

}  // namespace ridgepoint
