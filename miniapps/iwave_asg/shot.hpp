// One shot from its first step, or its checkpoint, to its files.
#pragma once

#include <filesystem>
#include <functional>

#include "common/app/checkpoint.hpp"
#include "common/app/checkpoint_clock.hpp"
#include "common/app/sample_check.hpp"
#include "miniapps/iwave_asg/output/snapshots.hpp"
#include "miniapps/iwave_asg/setup/material.hpp"
#include "miniapps/iwave_asg/verify.hpp"

namespace ridgepoint::iwave {

/// What all the shots of a run share.
template <class Real>
struct Equipment {
  Material<Real> material;
  std::uint64_t material_checksum = 0;
  const Variant* variant = nullptr;
  Tiles tiles;
  SampleCheck sample;
  bool verify = false;
  bool shows_progress = false;  ///< on one rank of the job
};

struct ShotResult {
  Index step = 0;         ///< that it has reached
  Index steps_taken = 0;  ///< since the start or the restart
  double seconds = 0;     ///< that those took on the slowest rank
  double energy = 0;
  std::uint64_t checksum = 0;
  double fingerprint = 0;
  double fingerprint_tolerance = 0;  ///< what round-off can explain
  std::vector<Check> checks;
  std::string failure;  ///< empty unless a check has failed
  std::string stopped;  ///< empty unless it has stopped at a checkpoint

  [[nodiscard]] bool finished() const { return failure.empty() && stopped.empty(); }
};

/// Collective. Defined for float and double.
template <class Real>
class Shot {
 public:
  /// Writes nothing. The equipment must outlive the shot.
  Shot(Problem problem, const Equipment<Real>& equipment);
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
  bool attend(const std::filesystem::path& folder, bool saving);

  /// Takes steps outside the timed loop, as a region of this name.
  void advance_untimed(const std::filesystem::path& folder, const char* name, Index stop);
  ShotResult assess(Index steps_taken, double seconds);
  Check compare_with_reference() const;

  Problem problem_;
  const Equipment<Real>& equipment_;
  Identity identity_;
  Solver<Real> solver_;
  Snapshots<Real> snapshots_;
  EnergyBudget budget_;
};

}  // namespace ridgepoint::iwave
