// Point sources. Each is added after its half step, with its wavelet taken at the middle of that.
#pragma once

#include <vector>

#include "miniapps/iwave_asg/exchange/node_list.hpp"
#include "miniapps/iwave_asg/solver/source_taps.hpp"

namespace ridgepoint::iwave {

/// Those of one half step.
template <class Real>
class Sources {
 public:
  /// Keeps the sources that touch this rank's subdomain. The problem and the arrays must outlive
  /// it.
  Sources(const Problem& problem, const Fields<Real>& fields, Half half, Index most_steps_a_sweep,
          bool on_device);

  /// Evaluates the wavelets for the steps of the next sweep.
  void prepare(Index first_step, Index steps);

  /// Adds the sources of one of those steps. May run on several threads, for different blocks.
  void inject(Index step, const Box& block) const;

 private:
  const Problem& problem_;
  Half half_;
  std::vector<Index> sources_;  ///< in Config::sources; the taps count among these
  NodeList nodes_;
  DeviceView<Index> first_taps_;  ///< of each node, and then their end
  DeviceView<SourceTap<Real>> taps_;
  Index first_step_ = 0;
  DeviceView<double> rates_;  ///< [step of the sweep][source]
  HostView<double> rates_on_host_;
};

/// A source's amplitude times its wavelet, in a half step.
double source_rate(const Problem& problem, const Source& source, Half half, Index step);

}  // namespace ridgepoint::iwave
