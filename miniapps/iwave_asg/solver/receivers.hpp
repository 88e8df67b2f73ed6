// Receivers. Each belongs to the rank that owns its nearest node, and only that rank holds its
// traces.
#pragma once

#include <vector>

#include "miniapps/iwave_asg/exchange/node_gather.hpp"
#include "miniapps/iwave_asg/setup/interpolation.hpp"
#include "miniapps/iwave_asg/setup/problem.hpp"
#include "miniapps/iwave_asg/solver/resampling.hpp"

namespace ridgepoint::iwave {

struct OwnedReceivers {
  std::vector<Index> numbers;  ///< rising
  std::vector<Point> positions;
};

OwnedReceivers owned_receivers(const Problem& problem);

/// For each component of a receiver, beside its samples.
inline constexpr double bytes_of_a_receiver = 1000;

/// Bytes that this rank's receivers will need.
double receiver_memory(const Problem& problem);
double mean_receiver_memory(const Problem& problem);  ///< over the ranks

/// One component at all of this rank's receivers. A *level* is the field after so many steps.
template <class Real>
class Recorder {
 public:
  /// The problem must outlive it.
  Recorder(const Problem& problem, Component component, Index most_levels_a_sweep, bool on_device);

  [[nodiscard]] Component component() const { return component_; }

  /// What has been recorded: [owned receiver][Problem::recorded_samples()]
  [[nodiscard]] const std::vector<Real>& samples() const { return samples_; }
  [[nodiscard]] std::vector<Real>& samples() { return samples_; }

  /// After the last step, the traces that the deck asks for: [owned receiver][TimeAxis::samples]
  [[nodiscard]] std::vector<Real> traces() const;

  /// Announces the levels that the next sweep will make.
  void prepare(Index first_level, Index levels);

  /// May run on several threads, for different blocks.
  void capture(Index level, const Reading<Real>& field, const Box& block);

  /// Adds the captured levels to the traces. Communicates with neighbours.
  void record();

 private:
  struct Receiver {
    PointStencil stencil;
    std::vector<Index> rows;  ///< where each row of the stencil starts in the gathered values
  };

  static double interpolate(const Receiver& receiver, std::span<const Real> values);

  Component component_;
  const Problem& problem_;
  NodeGather<Real> gather_;
  std::vector<Receiver> receivers_;
  std::vector<Real> samples_;
  Index first_level_ = 0;
  std::vector<std::vector<SampleShare>> shares_;  ///< for each level of the sweep
};

}  // namespace ridgepoint::iwave
