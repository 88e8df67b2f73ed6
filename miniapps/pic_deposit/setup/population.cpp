#include "miniapps/pic_deposit/setup/population.hpp"

#include <cmath>
#include <numbers>

#include "common/base/hash.hpp"

namespace ridgepoint::pic {
namespace {

constexpr double largest_density = 1e40;

/// The value below which a Gaussian has this share. Formula 26.2.23 of Abramowitz and Stegun is
/// within 5e-4, and one step of Halley's method takes that to 1e-9.
double normal_quantile(double share) {
  const double tail = std::max(std::min(share, 1 - share), 1e-16);
  const double t = std::sqrt(-2 * std::log(tail));
  double x = t - (2.515517 + t * (0.802853 + t * 0.010328)) /
                     (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
  const double step = (std::erfc(x / std::numbers::sqrt2) / 2 - tail) *
                      std::sqrt(2 * std::numbers::pi) * std::exp(x * x / 2);
  x += step / (1 - x * step / 2);
  return share < 0.5 ? -x : x;
}

/// The six numbers in [0, 1) that give one particle its place in the cell and its thermal momentum.
///
/// Independent random numbers leave a noise of 1 / sqrt(N) in every sum over a cell's N particles,
/// and the field of that noise heats a cold plasma at once. A quiet start takes the multiples of
/// irrational numbers instead, which fill the unit interval evenly. The places are the same in
/// every cell and for every species, so a uniform density has no field at all. The momenta are
/// shifted by a random amount in each cell, or a few particles in a cell would make a few cold
/// beams.
class Draws {
 public:
  Draws(const Config& config, Index species, const Index3& cell, Index number)
      : quiet_(config.species[species].quiet),
        count_(static_cast<double>(config.species[species].per_cell)),
        number_(static_cast<double>(number)) {
    // The cells that a window comes to are numbered box after box.
    const Box box = box_of(config.cells);
    const std::uint64_t place = static_cast<std::uint64_t>(cell[0] / box.hi[0]) * box.size() +
                                box.offset({cell[0] % box.hi[0], cell[1], cell[2]});
    key_ = hash_pair(hash_pair(scramble(config.seed), species), place);
    if (!quiet_) key_ = hash_pair(key_, number);
    place_key_ = quiet_ ? scramble(config.seed) : key_;
  }

  [[nodiscard]] Point fraction() const {
    const Point random{uniform_fraction(place_key_, 0), uniform_fraction(place_key_, 1),
                       uniform_fraction(place_key_, 2)};
    if (!quiet_) return random;
    return {std::min((number_ + random[0]) / count_, 1 - 0x1p-53),
            multiple(random[1], std::numbers::sqrt2), multiple(random[2], std::numbers::sqrt3)};
  }

  /// Without the quiet start, by Box and Muller's transform.
  [[nodiscard]] double normal(int axis) const {
    constexpr Point irrational{std::numbers::phi, 2.6457513110645907, 3.302775637731995};
    if (quiet_)
      return normal_quantile(multiple(uniform_fraction(key_, 3 + axis), irrational[axis]));
    return std::sqrt(-2 * std::log(1 - uniform_fraction(key_, 3 + axis))) *
           std::cos(2 * std::numbers::pi * uniform_fraction(key_, 6 + axis));
  }

 private:
  [[nodiscard]] double multiple(double shift, double irrational) const {
    const double value = shift + number_ * irrational;
    return value - std::floor(value);
  }

  bool quiet_;
  double count_;
  double number_;
  std::uint64_t key_ = 0;
  std::uint64_t place_key_ = 0;
};

}  // namespace

Newborn from_list(const Config& config, const ListedParticle& listed) {
  Newborn born{.momentum = listed.momentum, .weight = listed.weight};
  for (int a = 0; a < 3; ++a) {
    double cells = listed.position[a] / config.spacing()[a];
    if (config.open[a]) cells = std::min(cells, (1 - 1e-15) * static_cast<double>(config.cells[a]));
    born.cell[a] = static_cast<Index>(cells) % config.cells[a];
    born.fraction[a] = cells - std::floor(cells);
  }
  return born;
}

Population::Population(const Config& config, Index number, const FileValues& files)
    : config_(config),
      number_(number),
      species_(config.species[number]),
      spacing_(config.spacing()),
      volume_(config.cell_volume() / static_cast<double>(species_.per_cell)),
      density_(species_.density, files),
      mean_{{{species_.momentum[0], files},
             {species_.momentum[1], files},
             {species_.momentum[2], files}}},
      thermal_{{{species_.thermal[0], files},
                {species_.thermal[1], files},
                {species_.thermal[2], files}}} {}

Newborn Population::placed(const Index3& cell, Index n) const {
  Newborn born{cell};
  if (const auto& lattice = species_.lattice) {
    const Index3 site = box_of(*lattice).point(n);
    for (int a = 0; a < 3; ++a) born.fraction[a] = (site[a] + 0.5) / (*lattice)[a];
  } else {
    born.fraction = Draws(config_, number_, cell, n).fraction();
  }
  born.weight = density_(position(born), cell, 0, largest_density) * volume_;
  return born;
}

Point Population::set_drifting(Newborn& born) const {
  const Point at = position(born);
  Point spreads{};
  for (int a = 0; a < 3; ++a) {
    spreads[a] = thermal_[a](at, born.cell, 0, largest_momentum / 10);
    born.momentum[a] = mean_[a](at, born.cell, -largest_momentum, largest_momentum);
  }
  return spreads;
}

void Population::set_in_motion(Newborn& born, Index n) const {
  const Point spreads = set_drifting(born);
  const Draws draws(config_, number_, born.cell, n);
  for (int a = 0; a < 3; ++a) {
    if (spreads[a] > 0) born.momentum[a] += spreads[a] * draws.normal(a);
  }
}

Point Population::position(const Newborn& born) const {
  Point at{};
  for (int a = 0; a < 3; ++a) at[a] = (born.cell[a] + born.fraction[a]) * spacing_[a];
  return at;
}

}  // namespace ridgepoint::pic
