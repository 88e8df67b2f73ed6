// The Fourier transform of the whole box, shared among the ranks.
//
// Modes are laid out as the nodes are, so each rank has the modes with its own nodes' indices. For
// each axis in turn, the ranks in a row along it trade their parts for whole lines, transform those
// and trade back. A rank thus holds no more than its subdomain, or one line if that is longer.
#pragma once

#include <complex>
#include <vector>

#include "common/parallel/comm.hpp"
#include "common/parallel/decomposition.hpp"

namespace ridgepoint::pic {

/// All is collective. Arrays hold a rank's nodes or modes, x fastest.
class BoxTransform {
 public:
  using Values = std::vector<std::complex<double>>;

  BoxTransform(const Comm& comm, const Decomposition& ranks);

  /// Divided by the number of nodes, so that mode 0 is the mean.
  [[nodiscard]] Values forward(Values values) const;
  [[nodiscard]] Values inverse(Values modes) const;

 private:
  void along(int axis, int sign, Values& values) const;

  Decomposition ranks_;
  Box own_;
  std::vector<Comm> rows_;  ///< for each axis
};

}  // namespace ridgepoint::pic
