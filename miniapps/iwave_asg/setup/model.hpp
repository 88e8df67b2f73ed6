// The earth model, evaluated or read one box at a time.
#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "common/parallel/comm.hpp"
#include "miniapps/iwave_asg/config/config.hpp"

namespace ridgepoint::iwave {

struct Range {
  double min = std::numeric_limits<double>::infinity();
  double max = 0;
};

/// The values at a box of model indices, x fastest. Collective.
using Sampler = std::function<std::vector<double>(const Box&)>;

/// The material for a box of the padded grid. Values are rounded to the run's precision, so a
/// model gives the same traces whether it is computed or read from a file of that precision.
struct ModelBlock {
  Grid grid;
  Box nodes;                     ///< the model indices that are held
  std::vector<double> velocity;  ///< m/s
  std::vector<double> density;   ///< kg/m^3

  /// Where the material of a node of the padded grid is kept.
  [[nodiscard]] Index offset(const Index3& at) const {
    return nodes.offset(
        {grid.model_index(0, at[0]), grid.model_index(1, at[1]), grid.model_index(2, at[2])});
  }
};

/// The model indices that the nodes of `box` and `margin` more around it need.
Box model_nodes(const Grid& grid, const Box& box, Index margin);

/// One of the model's two quantities. Its constructor and load() are collective.
class ModelField {
 public:
  /// Opens its file, if it has one, and fits that to the grid.
  ModelField(const Comm& comm, const Config& config, Quantity quantity);

  /// In SI. Refuses values that are not positive and finite. `nodes` may be empty.
  [[nodiscard]] std::vector<double> load(const Box& nodes) const;

  /// False for a file whose values are only assumed to be in SI.
  [[nodiscard]] bool has_unit() const { return has_unit_; }

  /// What the user should know of how its file was placed.
  [[nodiscard]] std::optional<std::string> remark() const;

 private:
  void open_file(const ModelFile& source, bool broadcast);

  Comm comm_;
  Grid grid_;
  bool in_single_precision_;
  Quantity quantity_;
  double scale_;
  bool has_unit_ = true;
  std::string remarks_;
  Sampler sampler_;
};

/// Collective.
class Model {
 public:
  Model(const Comm& comm, const Config& config);

  [[nodiscard]] ModelBlock load(const Box& nodes) const;

  /// Looks at the ranges of the whole model for values that are not in SI. Refuses them in a file
  /// that has no unit, and returns warnings for any others, and for files that may be misplaced.
  /// Not collective.
  [[nodiscard]] std::vector<std::string> check_units(const Range& velocity,
                                                     const Range& density) const;

 private:
  const Config& config_;
  ModelField stiffness_;
  ModelField mass_;
};

}  // namespace ridgepoint::iwave
