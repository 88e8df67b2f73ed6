// One shot from its first step, or its checkpoint, to its files.
#pragma once

#include <filesystem>
#include <functional>

#include "common/app/checkpoint.hpp"
#include "common/app/checkpoint_clock.hpp"
#include "miniapps/iwave_asg/imaging/born.hpp"
#include "miniapps/iwave_asg/output/snapshots.hpp"
#include "miniapps/iwave_asg/shared_shot_setup.hpp"
#include "miniapps/iwave_asg/verify.hpp"

namespace ridgepoint::iwave {

/// Collective. Defined for float and double.
template <class Real>
class Shot {
 public:
  /// Writes nothing. The shared set-up must outlive the shot.
  Shot(Problem problem, const SharedShotSetup<Real>& shared);
  Shot(const Shot&) = delete;
  Shot& operator=(const Shot&) = delete;

  [[nodiscard]] Index step() const { return solver_.step(); }
  [[nodiscard]] const Identity& identity() const { return identity_; }

  /// Returns the number of snapshots that cannot be completed.
  Index restore(const std::filesystem::path& checkpoint);

  /// `report` is told each step that is reached.
  ShotResult run(const std::filesystem::path& folder, CheckpointClock& clock,
                 const std::function<void(Index)>& report);

 private:
  // For the TimeLoop.
  Index advance(const std::filesystem::path& folder);
  bool after_step(const std::filesystem::path& folder, bool saving);

  /// Takes steps outside the timed loop, as a region of this name.
  void advance_untimed(const std::filesystem::path& folder, const char* name, Index stop);
  std::vector<Check> check_energy(double of_solver);
  ShotResult assess(Index steps_taken, double seconds);
  Check compare_with_reference() const;

  Problem problem_;
  const SharedShotSetup<Real>& shared_;
  Identity identity_;
  Solver<Real> solver_;
  std::unique_ptr<Background<Real>> background_;  ///< in Born modelling
  Snapshots<Real> snapshots_;
  EnergyBudget budget_;
};

}  // namespace ridgepoint::iwave
