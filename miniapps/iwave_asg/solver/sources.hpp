// Point sources:  dp/dt += K w(t) delta(x - x_s), with w taken at the middle of the step.
#pragma once

#include <vector>

#include "common/parallel/grid_span.hpp"
#include "miniapps/iwave_asg/exchange/node_list.hpp"
#include "miniapps/iwave_asg/setup/problem.hpp"

namespace ridgepoint::iwave {

template <class Real>
class Sources {
 public:
  /// Keeps the sources that touch this rank's subdomain. The problem must outlive it.
  Sources(const Problem& problem, const GridSpan<Real>& bulk_modulus);

  /// Evaluates the wavelets for the steps of the next sweep.
  void prepare(Index first_step, Index steps);

  /// Adds the sources of one of those steps. May run on several threads, for different blocks.
  void inject(Index step, const GridSpan<Real>& pressure, const Box& block) const;

 private:
  struct Tap {
    Index offset;  ///< in the subdomain
    std::size_t source;
    double weight;  ///< Pa for each m^3/s
  };

  const Problem& problem_;
  std::vector<Source> sources_;
  std::vector<Tap> taps_;
  NodeList nodes_;
  Index first_step_ = 0;
  std::vector<double> rates_;  ///< [step of the sweep][source]
};

/// The volume that the sources move in one step, each counted as positive: m^3.
double injected_volume(const Problem& problem, Index step);

}  // namespace ridgepoint::iwave
