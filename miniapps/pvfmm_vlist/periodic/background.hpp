// The term of the periodic Laplace kernel that cell_sum.hpp leaves out.
//
// With x a target and y a source, each measured from the centre of its own cell, it is
//
//   (2 pi / 3 V) sum over the sources of  q |x - y|^2
//
// which needs only five sums over all sources: of q, q y and q |y|^2.
#pragma once

#include <vector>

#include "miniapps/pvfmm_vlist/exchange/domain.hpp"

namespace ridgepoint::fmm {

class Background {
 public:
  Background(const Cube& cube, const Points& points);

  /// For `unit` times the charges. The charges and the fields are in the caller's order, and the
  /// fields in the tree's unit. Collective.
  void add(const Comm& comm, Quantity quantity, std::span<const double> charges, double unit,
           std::span<double> fields) const;

 private:
  double curvature_;
  std::vector<Point> sources_;
  std::optional<std::vector<Point>> other_targets_;
};

}  // namespace ridgepoint::fmm
