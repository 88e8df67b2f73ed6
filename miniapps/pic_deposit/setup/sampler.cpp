#include "miniapps/pic_deposit/setup/sampler.hpp"

#include "common/base/text.hpp"
#include "common/io/grid_file.hpp"

namespace ridgepoint::pic {

FileValues::FileValues(const Comm& comm, const Config& config, const Box& cells) : cells_(cells) {
  const auto read = [&](const Quantity& quantity) {
    if (quantity.file.empty()) return;
    values_[&quantity] = deck::at_key(quantity.where, [&] {
      const GridFile file =
          open_hdf5_grid(comm, quantity.file, quantity.dataset, quantity.any_dataset, {});
      if (file.points != config.cells) {
        throw comm.shared(bad_input(
            "'{}' has {} values; it needs one for each of the {} cells, in the shape [nz, ny, nx]",
            quantity.file.string(), format_shape(file.points), format_shape(config.cells)));
      }
      return file.read(cells);
    });
  };
  std::ranges::for_each(config.fields, read);
  for (const Species& species : config.species) {
    read(species.density);
    std::ranges::for_each(species.momentum, read);
    std::ranges::for_each(species.thermal, read);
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
      "it is {:.6g}{}, and has to be from {:g} to {:g}", value,
      quantity_.is_uniform()
          ? ""
          : fmt::format(" at ({:.6g}, {:.6g}, {:.6g}) m", position[0], position[1], position[2]),
      least, most);
}

}  // namespace ridgepoint::pic
