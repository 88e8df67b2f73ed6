// The dense operators on the device, each applied to many boxes at once.
#pragma once

#include "common/parallel/views.hpp"
#include "miniapps/pvfmm_vlist/operators/translations.hpp"

namespace ridgepoint::fmm {

/// Between the boxes of a chunk and their children or parents.
struct Moves {
  struct Move {
    int child;  ///< the smaller box's place in the larger
    int from;   ///< a row of the densities
  };

  DeviceView<Move> list;
  DeviceView<int> starts;  ///< of those that go to each box, and their end
};

/// As Translations does, but with whole matrices, for boxes that lie one after another in the
/// device's memory.
class DeviceTranslations {
 public:
  explicit DeviceTranslations(const Translations& host);

  void solve(Direction direction, double* boxes, Index count);

  /// Adds to the check values of the `boxes`.
  void translate(Direction direction, const Moves& moves, const double* densities, double* boxes);

 private:
  /// Stored by columns.
  struct Matrices {
    DeviceView<double> translation;
    DeviceView<double> first;
    DeviceView<double> second;
  };

  Index size_;
  Matrices up_;
  Matrices down_;
  DeviceView<int> images_;  ///< [child][value]
  DeviceView<double> signs_;
  DeviceView<double> before_;
  DeviceView<double> after_;
};

}  // namespace ridgepoint::fmm
