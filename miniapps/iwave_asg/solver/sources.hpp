// Point sources:  dp/dt += K w(t) delta(x - x_s), with w taken at the middle of the step.
#pragma once

#include <vector>

#include "common/parallel/field.hpp"
#include "miniapps/iwave_asg/exchange/node_list.hpp"
#include "miniapps/iwave_asg/setup/problem.hpp"

namespace ridgepoint::iwave {

/// What one source adds to one node.
struct SourceTap {
  Index offset;  ///< in the subdomain
  Index source;
  double weight;  ///< Pa for each m^3/s
};

template <class Real>
class Sources {
 public:
  /// Keeps the sources that touch this rank's subdomain. The problem must outlive it.
  Sources(const Problem& problem, const Field<Real>& bulk_modulus, Index most_steps_a_sweep,
          bool on_device);

  /// Evaluates the wavelets for the steps of the next sweep.
  void prepare(Index first_step, Index steps);

  /// Adds the sources of one of those steps. May run on several threads, for different blocks.
  void inject(Index step, const GridSpan<Real>& pressure, const Box& block) const;

 private:
  const Problem& problem_;
  std::vector<Source> sources_;
  NodeList nodes_;
  DeviceView<Index> first_taps_;  ///< of each node, and then their end
  DeviceView<SourceTap> taps_;
  Index first_step_ = 0;
  DeviceView<double> rates_;  ///< [step of the sweep][source]
  HostView<double> rates_on_host_;
};

/// The volume that the sources move in one step, each counted as positive: m^3.
double injected_volume(const Problem& problem, Index step);

}  // namespace ridgepoint::iwave
