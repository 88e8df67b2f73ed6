// What every task sets up once for all its shots, and what it reports of them.
#pragma once

#include "common/app/sample_check.hpp"
#include "common/parallel/groups.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"
#include "miniapps/iwave_asg/setup/material.hpp"
#include "miniapps/iwave_asg/setup/prepare.hpp"

namespace ridgepoint::iwave {

/// What all the shots of a run share.
template <class Real>
struct SharedShotSetup {
  Material<Real> material;
  Field<Real> contrast;                 ///< for Born modelling: dK / K
  std::uint64_t material_checksum = 0;  ///< of both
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

/// As in Footprint::total().
int wavefields(const Job& job, Task task);

// The rest are defined for float and double.

/// Loads the model, and completes the outline of the group's problem. Refuses a run that
/// needs too much memory. Collective over the job.
template <class Real>
SharedShotSetup<Real> load_shared_setup(Job& job, const Request& request, const Groups& groups,
                                        Problem& problem);

/// The variant, and the tiles for so many steps. Collective over the group.
template <class Real>
void choose_kernels(const Job& job, const Problem& problem, Index steps,
                    SharedShotSetup<Real>& shared);

/// The part that does not depend on the task. Collective over the group.
template <class Real>
Outcome basic_outcome(const Request& request, const Problem& problem,
                      const SharedShotSetup<Real>& shared, const ShotResult& total);

}  // namespace ridgepoint::iwave
