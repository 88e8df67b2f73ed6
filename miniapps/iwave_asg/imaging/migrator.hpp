// Migrates one shot after another, in the same storage.
#pragma once

#include "miniapps/iwave_asg/imaging/adjoint.hpp"
#include "miniapps/iwave_asg/imaging/binomial.hpp"
#include "miniapps/iwave_asg/shared_shot_setup.hpp"

namespace ridgepoint::iwave {

struct MigrationTask {
  const Problem& problem;

  /// Turns the background's traces into those that are sent back. Both are as in Observed.
  std::function<void(std::vector<double>& traces)> residuals;

  /// Called after each sweep with its steps. If it returns false, the shot is abandoned.
  std::function<bool(Index steps)> goes_on;
};

/// Collective. Defined for float and double.
template <class Real>
class Migrator {
 public:
  Migrator(const Problem& problem, const StoragePlan& plan);

  /// Adds the shot to `sums`, and returns the checks of its background. It adds nothing if one has
  /// failed, and returns nothing if the shot was abandoned.
  std::optional<std::vector<Check>> add(const MigrationTask& shot,
                                        const SharedShotSetup<Real>& shared, Correlations& sums);

 private:
  StoragePlan plan_;
  PressureLevels<Real> levels_;
  std::vector<std::vector<DeviceView<Real>>> states_;  ///< [slot][array]
};

}  // namespace ridgepoint::iwave
