// The value of a deck's quantity at a place.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "common/parallel/comm.hpp"
#include "miniapps/pic_deposit/config/config.hpp"

namespace ridgepoint::pic {

/// What the deck's files hold for a box of cells. A file has one value for each cell of the grid.
class FileValues {
 public:
  /// For a deck without files.
  FileValues() = default;
  /// Collective.
  FileValues(const Comm& comm, const Config& config, const Box& cells);

  /// Of the nearest of its cells.
  [[nodiscard]] double at(const Quantity& quantity, Index3 cell) const {
    for (int a = 0; a < 3; ++a) cell[a] = std::clamp(cell[a], cells_.lo[a], cells_.hi[a] - 1);
    return values_.at(&quantity)[cells_.offset(cell)];
  }

 private:
  Box cells_;
  std::map<const Quantity*, std::vector<double>> values_;
};

/// Each thread needs its own.
class Sampler {
 public:
  Sampler(const Quantity& quantity, const FileValues& files);

  /// It is bad input if the value is not from `least` to `most`.
  double operator()(const Point& position, const Index3& cell, double least, double most) const;

 private:
  const Quantity& quantity_;
  const FileValues& files_;
  std::unique_ptr<deck::Evaluator> formula_;
};

/// A component of the deck's E or c B, in V/m, at its staggered point of a cell.
double deck_field(const Config& config, const Sampler& sampler, int component, const Index3& cell);

}  // namespace ridgepoint::pic
