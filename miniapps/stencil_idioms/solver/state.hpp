// One rank's arrays.
#pragma once

#include <memory>

#include "common/io/field_io.hpp"
#include "common/parallel/buffer.hpp"
#include "miniapps/stencil_idioms/setup/plan.hpp"

namespace ridgepoint::idioms {

/// Defined for float and double.
template <class Real>
class State {
 public:
  /// Allocates, but leaves the memory untouched until fill().
  explicit State(const Plan& plan);

  /// Gives one of `parts` slabs its first values, halos included, on the calling thread. They
  /// depend only on the seed and on the place in the whole grid.
  void fill(Index part, Index parts);

  /// As the given step finds them.
  [[nodiscard]] const Arrays<Real>& arrays(Index step) const { return arrays_[step % 2]; }
  [[nodiscard]] GridSpan<Real> span(Index step, int array) const;
  [[nodiscard]] FieldPart<Real> part(Index step, int array) const;

 private:
  void fill_array(int array, Index begin, Index end);
  void fill_index(Index part, Index parts);

  const Plan& plan_;
  Index pitch_;  ///< from one array to the next
  Buffer<Real> values_;
  std::unique_ptr<std::int32_t[]> index_;
  std::array<Arrays<Real>, 2> arrays_;
};

}  // namespace ridgepoint::idioms
