// The earth model, evaluated or read one box at a time.
#pragma once

#include <functional>
#include <vector>

#include "common/parallel/comm.hpp"
#include "miniapps/iwave_asg/config/config.hpp"

namespace ridgepoint::iwave {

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

class Model {
 public:
  /// Opens the files and checks their shapes. Collective.
  Model(const Comm& comm, const Config& config);

  /// Refuses values that are not positive and finite. `nodes` may be empty. Collective.
  [[nodiscard]] ModelBlock load(const Box& nodes) const;

 private:
  [[nodiscard]] std::vector<double> load(const Quantity& quantity, const Sampler& sampler,
                                         const Box& nodes) const;

  Comm comm_;
  const Config& config_;
  Sampler velocity_;
  Sampler density_;
};

}  // namespace ridgepoint::iwave
