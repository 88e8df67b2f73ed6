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
  /// Collective.
  FileValues(const Comm& comm, const Config& config, const Box& cells);

  [[nodiscard]] double at(const Quantity& quantity, const Index3& cell) const {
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

}  // namespace ridgepoint::pic
