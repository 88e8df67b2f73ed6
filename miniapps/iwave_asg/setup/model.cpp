#include "miniapps/iwave_asg/setup/model.hpp"

#include <cmath>

#include "common/base/text.hpp"
#include "common/instrument/region.hpp"
#include "miniapps/iwave_asg/setup/averaging.hpp"

namespace ridgepoint::iwave {
Box model_nodes(const Grid& grid, const Box& box, Index margin) {
  if (box.empty()) return {};
  const Box reach = box.grown(margin).relative_to(grid.model_box().lo);
  Box nodes;
  for (int axis = 0; axis < 3; ++axis) {
    nodes.lo[axis] = std::clamp<Index>(reach.lo[axis], 0, grid.points[axis] - 1);
    nodes.hi[axis] = std::clamp<Index>(reach.hi[axis], 1, grid.points[axis]);
  }
  return nodes;
}

std::array<bool, 3> varying_axes(const std::array<ModelField, 2>& fields) {
  std::array<bool, 3> varies{};
  for (int axis = 0; axis < 3; ++axis)
    varies[axis] = fields[0].varies_along(axis) || fields[1].varies_along(axis);
  return varies;
}

ModelBlock block_of(const std::array<ModelField, 2>& fields, const Grid& grid, const Box& nodes,
                    std::array<std::vector<double>, 2> values) {
  ModelBlock block{grid, nodes, std::move(values[0]), std::move(values[1])};
  for (Index n = 0; n < nodes.size(); ++n) {
    const Medium medium = medium_of(fields, {block.velocity[n], block.density[n]});
    block.velocity[n] = medium.velocity;
    block.density[n] = medium.density;
    block.velocities.include({medium.velocity, medium.velocity});
    block.densities.include({medium.density, medium.density});
  }
  return block;
}

Model::Model(const Comm& comm, const Config& config)
    : comm_(comm),
      grid_(config.grid),
      fields_{ModelField(comm, config, config.model.stiffness),
              ModelField(comm, config, config.model.mass)} {
  for (const int n : {0, 1})
    detailed_[n] = config.model.averaging && varies_within_cells(fields_[n], grid_);
}

ModelBlock Model::load(const Box& nodes) const {
  const Region region("model");
  if (detailed_[0] || detailed_[1]) return average_model(comm_, fields_, detailed_, grid_, nodes);
  return block_of(fields_, grid_, nodes, {fields_[0].load(nodes), fields_[1].load(nodes)});
}

std::vector<double> Model::load_quantity(int number, const Box& nodes) const {
  if (!detailed_[0] && !detailed_[1]) return fields_[number].load(nodes);
  const ModelBlock block = load(nodes);
  std::vector<double> values(nodes.size());
  for (Index n = 0; n < nodes.size(); ++n)
    values[n] = quantities_of(fields_, {block.velocity[n], block.density[n]})[number];
  return values;
}

std::vector<std::string> Model::check_units(const Range& velocity, const Range& density) const {
  std::vector<std::string> warnings;
  const auto suspect = [&](bool odd, const ModelField& field, const std::string& symptom,
                           const char* unit) {
    const Quantity& quantity = field.quantity();
    if (!odd || quantity.unit) return;
    const Error error = quantity.where.error(
        "read in SI units, this gives {}, which looks like {}; add 'unit: {}', or 'unit: {}' if "
        "the values really are in SI units",
        symptom, unit, unit, units_of(quantity.property)[0]);
    if (!field.has_unit()) throw Error(error);
    warnings.emplace_back(error.what());
  };
  const auto& [stiffness, mass] = fields_;
  const bool is_modulus = stiffness.quantity().property == Property::bulk_modulus;
  const bool is_light = density.max < 30;
  suspect(is_light, mass, fmt::format("densities of at most {:.3g} kg/m^3", density.max),
          mass.quantity().property == Property::density ? "g/cm^3" : "cm^3/g");
  suspect(velocity.max < (is_modulus ? 200 : 30), stiffness,
          fmt::format("velocities of at most {:.3g} m/s", velocity.max),
          is_modulus ? (velocity.max < 0.5  ? "GPa"
                        : velocity.max < 15 ? "MPa"
                                            : "kPa")
                     : "km/s");
  suspect(!is_modulus && velocity.min > 4500 && velocity.max > 9000, stiffness,
          fmt::format("velocities from {:.5g} to {:.5g} m/s", velocity.min, velocity.max), "ft/s");
  return warnings;
}

}  // namespace ridgepoint::iwave
