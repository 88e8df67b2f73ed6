#include "miniapps/pic_deposit/setup/survey.hpp"

#include <limits>

#include "common/base/hash.hpp"
#include "miniapps/pic_deposit/setup/population.hpp"

namespace ridgepoint::pic {
namespace {

using FieldSamplers = std::array<Sampler, field_components>;

constexpr std::array maxima{&Extremes::density, &Extremes::charge_density, &Extremes::gyration,
                            &Extremes::momentum, &Extremes::beam_density};

/// Takes one particle and its surroundings into account.
void widen(Extremes& extremes, const Config& config, const Species& species, const Newborn& born,
           double density, const Point& spreads, const FieldSamplers& fields) {
  extremes.charge_density =
      std::max(extremes.charge_density, std::abs(species.charge) * density / permittivity);
  if (species.immobile) return;
  constexpr double any = std::numeric_limits<double>::max();
  const double mean = std::hypot(born.momentum[0], born.momentum[1], born.momentum[2]);
  const double gamma = std::hypot(1, mean);
  const double frequency =
      std::abs(species.charge) * std::sqrt(density / (permittivity * species.mass));
  Point centre{};
  for (int a = 0; a < 3; ++a) centre[a] = (born.cell[a] + 0.5) * config.spacing()[a];
  double electric = 0;
  double magnetic = 0;
  for (int a = 0; a < 3; ++a) {
    electric = std::hypot(electric, fields[a](centre, born.cell, -any, any));
    magnetic = std::hypot(magnetic, fields[3 + a](centre, born.cell, -any, any));
    if (spreads[a] > 0)
      extremes.debye_length[a] =
          std::min(extremes.debye_length[a], spreads[a] * light_speed / frequency);
  }
  extremes.density = std::max(extremes.density, density / gamma);
  if (follows_window(born.momentum))
    extremes.beam_density = std::max(extremes.beam_density, density);
  extremes.momentum = std::max(extremes.momentum, mean + std::ranges::max(spreads));
  // A particle circles only in the part of B that E does not match, so not in a light wave.
  const double field = magnetic - electric / light_speed;
  extremes.gyration =
      std::max(extremes.gyration, std::abs(species.charge) * field / (gamma * species.mass));
}

}  // namespace

Survey survey(const Config& config, const FileValues& files, const Box& cells, Index most_samples) {
  const auto field = [&](int component) { return Sampler(config.fields[component], files); };
  const FieldSamplers fields{field(0), field(1), field(2), field(3), field(4), field(5)};
  Survey found{.species = std::vector<Extremes>(config.species.size())};
  for (Index s = 0; s < std::ssize(config.species); ++s) {
    const Species& species = config.species[s];
    Extremes& extremes = found.species[s];
    std::map<Index3, double> listed_density;
    for (const ListedParticle& listed : species.listed) {
      const Newborn born = from_list(config, listed);
      if (!cells.contains(born.cell)) continue;
      found.particles += 1;
      const double density = listed_density[born.cell] += born.weight / config.cell_volume();
      widen(extremes, config, species, born, density, {}, fields);
    }
    if (species.per_cell == 0) continue;
    const Population population(config, s, files);
    const auto is_uniform = [](std::span<const Quantity> quantities) {
      return std::ranges::all_of(quantities,
                                 [](const Quantity& each) { return each.is_uniform(); });
    };
    const bool is_same_everywhere = species.density.is_uniform() && is_uniform(species.momentum) &&
                                    is_uniform(species.thermal) && is_uniform(config.fields);
    const Index samples = std::min(cells.size(), is_same_everywhere ? 1 : most_samples);
    for (Index sample = 0; sample < samples; ++sample) {
      const Index first = part_begin(cells.size(), samples, sample);
      const Index share = part_begin(cells.size(), samples, sample + 1) - first;
      const Index3 cell = cells.point(first + static_cast<Index>(scramble(sample) % share));
      const auto n = hash_pair(1, box_of(config.cells).offset(cell)) % species.per_cell;
      Newborn born = population.placed(cell, static_cast<Index>(n));
      if (born.weight == 0) continue;
      found.particles += static_cast<double>(share) * static_cast<double>(species.per_cell);
      const Point spreads = population.set_drifting(born);
      widen(extremes, config, species, born, population.density(born), spreads, fields);
    }
  }
  return found;
}

void merge(std::vector<Extremes>& species, std::span<const Extremes> more) {
  for (std::size_t s = 0; s < more.size(); ++s) {
    for (const auto member : maxima)
      species[s].*member = std::max(species[s].*member, more[s].*member);
    for (int a = 0; a < 3; ++a)
      species[s].debye_length[a] = std::min(species[s].debye_length[a], more[s].debye_length[a]);
  }
}

// The stretches and their samples are the same on any number of ranks. The line along the middle
// of the box is looked at closely, because a thin target has to cross it.
Survey survey_ahead(const Config& config, const Comm& comm) {
  constexpr Index stretches = 64;
  constexpr Index samples = 4000;
  const Box box = box_of(config.cells);
  const Box path = box.with(0, box.hi[0], box.hi[0] + config.ring(config.steps).shift);
  const FileValues files;
  Survey found{.species = std::vector<Extremes>(config.species.size())};
  for (Index n = comm.rank(); n < stretches; n += comm.size()) {
    const Box stretch = path.part(0, stretches, n);
    if (stretch.empty()) continue;
    const Survey all = survey(config, files, stretch, samples);
    found.particles = std::max(found.particles, all.particles * static_cast<double>(box.hi[0]) /
                                                    static_cast<double>(stretch.extent(0)));
    merge(found.species, all.species);
    const Box middle =
        stretch.with(1, box.hi[1] / 2, box.hi[1] / 2 + 1).with(2, box.hi[2] / 2, box.hi[2] / 2 + 1);
    merge(found.species, survey(config, files, middle, samples).species);
  }
  return found;
}

std::vector<Extremes> combined(const Comm& comm, std::vector<Extremes> species) {
  for (Extremes& extremes : species) {
    for (const auto member : maxima) extremes.*member = comm.max(extremes.*member);
    comm.reduce_in_place(std::span<double>(extremes.debye_length), MPI_MIN);
  }
  return species;
}

}  // namespace ridgepoint::pic
