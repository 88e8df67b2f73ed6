// The earth model, evaluated or read one box at a time.
#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "miniapps/iwave_asg/setup/model_field.hpp"

namespace ridgepoint::iwave {

struct Range {
  double min = std::numeric_limits<double>::infinity();
  double max = 0;

  void include(const Range& other) { *this = {std::min(min, other.min), std::max(max, other.max)}; }
};

/// The material for a box of the padded grid. Values are rounded to the run's precision, so a
/// model gives the same traces whether it is computed or read from a file of that precision.
struct ModelBlock {
  Grid grid;
  Box nodes;                     ///< the model indices that are held
  std::vector<double> velocity;  ///< m/s
  std::vector<double> density;   ///< kg/m^3

  // The ranges of the materials themselves. The nodes at an interface may lie outside them.
  Range velocities;
  Range densities;

  /// Where the material of a node of the padded grid is kept.
  [[nodiscard]] Index offset(const Index3& at) const {
    return nodes.offset(
        {grid.model_index(0, at[0]), grid.model_index(1, at[1]), grid.model_index(2, at[2])});
  }
};

/// The model indices that the nodes of `box` and `margin` more around it need.
Box model_nodes(const Grid& grid, const Box& box, Index margin);

struct Medium {
  double velocity;  ///< m/s
  double density;   ///< kg/m^3
};

// A model has two fields: velocity or bulk modulus, and then density or buoyancy.

inline Medium medium_of(const std::array<ModelField, 2>& fields,
                        const std::array<double, 2>& values) {
  const bool is_velocity = fields[0].quantity().property == Property::velocity;
  const double density =
      fields[1].quantity().property == Property::density ? values[1] : 1 / values[1];
  return {is_velocity ? values[0] : std::sqrt(values[0] / density), density};
}

/// The inverse of medium_of().
inline std::array<double, 2> quantities_of(const std::array<ModelField, 2>& fields,
                                           const Medium& medium) {
  const auto [velocity, density] = medium;
  return {fields[0].quantity().property == Property::velocity ? velocity
                                                              : density * velocity * velocity,
          fields[1].quantity().property == Property::density ? density : 1 / density};
}

/// The axes along which the model may change.
std::array<bool, 3> varying_axes(const std::array<ModelField, 2>& fields);

/// From the two fields' `values` at the nodes.
ModelBlock block_of(const std::array<ModelField, 2>& fields, const Grid& grid, const Box& nodes,
                    std::array<std::vector<double>, 2> values);

/// Collective.
class Model {
 public:
  Model(const Comm& comm, const Config& config);

  /// Averaged over the cells, unless the deck says otherwise. `nodes` may be empty.
  [[nodiscard]] ModelBlock load(const Box& nodes) const;

  /// The same model as the values of one of its fields.
  [[nodiscard]] std::vector<double> load_quantity(int number, const Box& nodes) const;

  [[nodiscard]] const std::array<ModelField, 2>& fields() const { return fields_; }

  /// Looks at the ranges of the whole model for values that are not in SI. Refuses them in a file
  /// that has no unit, and returns warnings for any others, and for files that may be misplaced.
  /// Not collective.
  [[nodiscard]] std::vector<std::string> check_units(const Range& velocity,
                                                     const Range& density) const;

 private:
  Comm comm_;
  Grid grid_;
  std::array<ModelField, 2> fields_;
  std::array<bool, 2> detailed_{};  ///< whether each is averaged
};

}  // namespace ridgepoint::iwave
