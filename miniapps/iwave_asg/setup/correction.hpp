// How a run removes the error of its time steps: what it injects, what it records, and how many
// steps it takes before t = 0 and after its end.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "miniapps/iwave_asg/setup/accuracy.hpp"
#include "miniapps/iwave_asg/signal/time_dispersion.hpp"

namespace ridgepoint::iwave {

/// Cheap to copy.
struct Correction {
  TimeDispersion transform;
  /// For each of the deck's wavelets, and each half step in which it acts.
  std::shared_ptr<const std::vector<std::array<Injection, 2>>> injections;

  std::optional<LowPass> anti_alias;  ///< if the fields have frequencies that traces cannot hold
  double removed_from_traces = 0;     ///< by that filter, as a relative L2 change

  Index lead_in = 0;  ///< steps before t = 0, for the part of a wavelet that lies there
  Index run_out = 0;  ///< steps after the end, which the last samples and snapshots depend on

  /// The times of the levels that the receivers keep, for a field that lags `lag` steps.
  [[nodiscard]] Sampling recorded(Index steps, double lag) const {
    return {(-static_cast<double>(lead_in) - lag) * transform.dt,
            static_cast<double>(transform.stride) * transform.dt,
            (lead_in + steps + run_out) / transform.stride + 1};
  }
};

Correction plan_correction(const Config& config, const TimeAxis& time, const Accuracy& accuracy);

}  // namespace ridgepoint::iwave
