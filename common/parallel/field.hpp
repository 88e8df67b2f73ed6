// A 3-D array with halos, held in the device's memory and laid out for streaming kernels.
#pragma once

#include <functional>
#include <string>

#include "common/parallel/grid_span.hpp"
#include "common/parallel/layout.hpp"
#include "common/parallel/views.hpp"

namespace ridgepoint {

enum class Access { read, write };

/// Copies share their values, as views do. Indices are those of a GridSpan.
template <class T>
struct Field {
  DeviceView<T> values;
  Index origin = 0;
  Index row_pitch = 0;
  Index plane_pitch = 0;

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(Index i, Index j, Index k) const {
    return values(origin + i + j * row_pitch + k * plane_pitch);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION GridSpan<T> span() const {
    return {values.data() + origin, row_pitch, plane_pitch};
  }

  /// Calls `use` with the field's values in a mirror. With Access::write, they go back afterwards.
  void on_host(Access access, const std::function<void(const GridSpan<T>&)>& use) const;
};

/// A field of zeros, on huge pages if the system gives them. Each thread touches first the planes
/// that it will work on, which puts them in its own NUMA domain. Fields that are streamed together
/// should have different `stagger`s (0, 1, 2, ...), so that they use different cache sets.
/// Defined for float and double.
template <class T>
Field<T> make_field(const std::string& label, const Layout& layout, int stagger);

}  // namespace ridgepoint
