// The deck of pic_deposit as checked, typed values in SI units.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/app/checkpoint.hpp"
#include "common/app/checkpoint_clock.hpp"
#include "common/base/constants.hpp"
#include "common/deck/quantity.hpp"
#include "miniapps/pic_deposit/kernels/visit.hpp"

namespace ridgepoint::pic {

using deck::Quantity;

struct ListedParticle {
  Point position{};
  Point momentum{};
  double weight = 0;
};

struct Species {
  std::string name;
  double charge = 0;  ///< C
  double mass = 0;    ///< kg
  Quantity density;
  Index per_cell = 0;  ///< 0 if the particles are listed
  std::optional<Index3> lattice;
  Vector<Quantity> momentum;  ///< gamma v / c
  Vector<Quantity> thermal;
  std::vector<ListedParticle> listed;
  deck::Location where;
};

struct SpectralConfig {
  int order = 0;  ///< of the derivatives; 0 for exact ones
  double accuracy = 0;
};

/// What a step runs, so that a kernel can be timed by itself.
enum class Only { step, gather, deposit, charge };

struct Config {
  Index3 cells{};
  Point size{};
  double dt = 0;
  double stable_dt = 0;
  Index steps = 0;

  int order = 1;
  Deposit deposit = Deposit::esirkepov;
  std::optional<SpectralConfig> spectral;  ///< without it, Yee's solver
  bool single = false;
  Only only = Only::step;

  std::uint64_t seed = 0;
  std::vector<Species> species;
  std::array<Quantity, field_components> fields;  ///< E and B at the start

  std::optional<Index3> ranks;
  std::optional<Index3> tile;
  deck::Location ranks_where;
  Index sort_every = 0;

  Index energy_every = 0;
  Index check_every = 0;
  Index output_every = 0;
  bool output_at_end = false;
  bool output_particles = false;
  CheckpointConfig checkpoint;
  Identity identity;

  [[nodiscard]] Point spacing() const {
    return {size[0] / cells[0], size[1] / cells[1], size[2] / cells[2]};
  }
  [[nodiscard]] double cell_volume() const { return spacing()[0] * spacing()[1] * spacing()[2]; }
  /// c dt in cells.
  [[nodiscard]] Point courant() const {
    const Point h = spacing();
    return {light_speed * dt / h[0], light_speed * dt / h[1], light_speed * dt / h[2]};
  }
  [[nodiscard]] Index number_bytes() const { return single ? sizeof(float) : sizeof(double); }

  /// Particle::charge for a weight of 1.
  [[nodiscard]] double unit_charge(const Species& kind) const {
    return kind.charge / (permittivity * cell_volume());
  }
  /// Particle::response.
  [[nodiscard]] double response(const Species& kind) const {
    return kind.charge * dt / (2 * kind.mass * light_speed);
  }
};

/// Of each component of gamma v / c. Single precision still holds the products of the push.
inline constexpr double largest_momentum = 1e9;

deck::Schema deck_keys();
Config read_config(const deck::Node& deck);

}  // namespace ridgepoint::pic
