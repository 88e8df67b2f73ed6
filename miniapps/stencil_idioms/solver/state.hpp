// One rank's arrays, in the device's memory.
#pragma once

#include "common/io/field_io.hpp"
#include "common/parallel/views.hpp"
#include "miniapps/stencil_idioms/setup/plan.hpp"

namespace ridgepoint::idioms {

/// Defined for float and double.
template <class Real>
class State {
 public:
  /// Allocates, but leaves the memory untouched until fill().
  explicit State(const Plan& plan);

  /// Gives the arrays their first values, halos included, with all of the host's threads. They
  /// depend only on the seed and on the place in the whole grid.
  void fill();

  /// The same on the calling thread, if the memory is not separate.
  void fill_alone() { fill_slab(mirror_of(values_), mirror_of(index_), 0, 1); }

  /// As the given step finds them.
  [[nodiscard]] const Arrays<Real>& arrays(Index step) const { return arrays_[step % 2]; }
  [[nodiscard]] GridSpan<Real> span(Index step, int array) const;

  /// Calls `use` with one of them in the host's memory.
  void on_host(Index step, int array, const std::function<void(const FieldPart<Real>&)>& use) const;

 private:
  void fill_slab(const HostView<Real>& values, const HostView<std::int32_t>& index, Index part,
                 Index parts) const;
  void fill_array(Real* first, int array, Index begin, Index end) const;
  void fill_index(std::int32_t* first, Index part, Index parts) const;

  const Plan& plan_;
  Index pitch_;  ///< from one array to the next
  DeviceView<Real> values_;
  DeviceView<std::int32_t> index_;
  std::array<Arrays<Real>, 2> arrays_;
};

}  // namespace ridgepoint::idioms
