#include "miniapps/pic_deposit/setup/sampler.hpp"

#include "common/base/text.hpp"
#include "common/io/grid_file.hpp"

namespace ridgepoint::pic {
namespace {

using Spellings = std::vector<std::string>;

/// Whatever a file says of itself has to be what the deck assumes.
void check_file(const GridFile& file, const std::string& name, const Config& config,
                const Spellings& unit) {
  if (file.points != config.cells) {
    throw bad_input(
        "'{}' has {} values; it needs one for each of the {} cells, in the shape [nz, ny, nx]",
        name, format_shape(file.points), format_shape(config.cells));
  }
  if (!file.unit.empty() && std::ranges::count(unit, lower_case(file.unit), lower_case) == 0)
    throw bad_input("'{}' has the unit '{}'; convert it to '{}'", name, file.unit, unit.front());
  for (int axis = 0; axis < 3; ++axis) {
    const double cell = config.spacing()[axis];
    if (std::abs(file.spacing[axis].value_or(cell) - cell) > 1e-4 * cell ||
        std::abs(file.origin[axis].value_or(0)) > 0.5001 * cell) {
      throw bad_input(
          "the spacing or origin of '{}' in {} does not match the grid, whose cells are {:.6g} m "
          "long and start at 0",
          name, axis_names[axis], cell);
    }
  }
}

}  // namespace

FileValues::FileValues(const Comm& comm, const Config& config, const Box& cells) : cells_(cells) {
  const auto read = [&](const Quantity& quantity, const Spellings& unit) {
    if (quantity.file.empty()) return;
    values_[&quantity] = deck::at_key(quantity.where, [&] {
      const GridFile file =
          open_hdf5_grid(comm, quantity.file, quantity.dataset, quantity.any_dataset, {});
      comm.together([&] { check_file(file, quantity.file.string(), config, unit); });
      return file.read(cells);
    });
  };
  for (int a = 0; a < 3; ++a) {
    read(config.fields[a], {"V/m", "V m^-1", "V m-1"});
    read(config.fields[3 + a], {"T", "tesla"});
  }
  for (const Species& species : config.species) {
    read(species.density, {"1/m^3", "1/m3", "m^-3", "m-3", "m**-3", "/m^3"});
    for (int a = 0; a < 3; ++a) {
      read(species.momentum[a], {"1"});
      read(species.thermal[a], {"1"});
    }
  }
}

Sampler::Sampler(const Quantity& quantity, const FileValues& files)
    : quantity_(quantity),
      files_(files),
      formula_(quantity.formula ? std::make_unique<deck::Evaluator>(*quantity.formula) : nullptr) {}

double Sampler::operator()(const Point& position, const Index3& cell, double least,
                           double most) const {
  const double value = formula_                 ? (*formula_)(position)
                       : quantity_.file.empty() ? quantity_.value
                                                : files_.at(quantity_, cell);
  if (value >= least && value <= most) return value;
  throw quantity_.where.error(
      "the value is {:.6g}{}, but it has to be from {:g} to {:g}", value,
      quantity_.is_uniform()
          ? ""
          : fmt::format(" at ({:.6g}, {:.6g}, {:.6g}) m", position[0], position[1], position[2]),
      least, most);
}

double deck_field(const Config& config, const Sampler& sampler, int component, const Index3& cell) {
  constexpr double limit = 1e20;
  const double scale = component < 3 ? 1 : light_speed;
  Point at = config.spacing();
  for (int a = 0; a < 3; ++a) at[a] *= cell[a] + (staggered(component, a) ? 0.5 : 0);
  return scale * sampler(at, cell, -limit / scale, limit / scale);
}

}  // namespace ridgepoint::pic
