// The deck of pic_deposit as checked, typed values in SI units.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/app/checkpoint.hpp"
#include "common/app/checkpoint_clock.hpp"
#include "common/base/constants.hpp"
#include "common/deck/quantity.hpp"
#include "common/deck/time_steps.hpp"
#include "miniapps/pic_deposit/config/laser.hpp"
#include "miniapps/pic_deposit/config/ring.hpp"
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
  bool quiet = true;
  bool immobile = false;
  deck::Location where;

  /// Whether the deck gives it a momentum besides the thermal one.
  [[nodiscard]] bool may_drift() const {
    return !std::ranges::all_of(momentum, &Quantity::is_zero) ||
           std::ranges::any_of(listed, [](const auto& each) { return each.momentum != Point{}; });
  }
};

/// As the deck gives it. settle_time() makes the step and the number of steps of it.
struct TimeConfig {
  std::optional<double> dt;
  std::optional<double> cfl;
  std::optional<Index> steps;
  double end = 0;
  double largest_phase = 1;
  deck::Location step_where;
  deck::Location end_where;
};

inline constexpr double default_cfl = 0.95;

/// In a step, along an axis, in cells. It leaves room for rounding.
inline constexpr double largest_move = 1 - 1e-5;

struct SpectralConfig {
  int order = 0;  ///< of the derivatives; 0 for exact ones
  double accuracy = 0;
};

/// What a step runs, so that a kernel can be timed by itself.
enum class Only { step, gather, deposit, charge };

/// Slices of the fields, histograms of the particles, and the rows of beams.csv.
struct ReducedConfig {
  Index every = 0;
  int slice_axis = 2;      ///< across the slices
  double beam_energy = 0;  ///< J; the particles with at least this kinetic energy are the beam
};

struct Config {
  Index3 cells{};
  Point size{};
  deck::Location cells_where;
  std::array<bool, 3> open{};
  std::vector<Laser> lasers;
  std::optional<double> window_start;
  TimeConfig time;
  double dt = 0;
  double stable_dt = 0;
  double plasma_phase = 0;  ///< omega_p dt
  Index steps = 0;

  int order = 1;
  Deposit deposit = Deposit::esirkepov;
  std::optional<SpectralConfig> spectral;  ///< without it, finite differences
  bool ndfx = false;                       ///< instead of Yee's plain differences
  Index3 filter{};                         ///< passes along each axis
  bool single = false;
  Only only = Only::step;

  std::uint64_t seed = 0;
  std::vector<Species> species;
  std::array<Quantity, field_components> fields;  ///< E and B at the start

  std::optional<Index3> ranks;
  std::optional<Index3> tile;
  deck::Location ranks_where;
  Index sort_every = 0;
  bool balance = true;

  Index energy_every = 0;
  Index check_every = 0;
  double energy_tolerance = 0.2;
  std::optional<ReducedConfig> reduced;
  Index output_every = 0;
  bool output_at_end = false;
  bool output_particles = false;
  CheckpointConfig checkpoint;
  Identity identity;

  [[nodiscard]] bool has_open_axis() const { return open[0] || open[1] || open[2]; }
  /// Nothing enters the box or leaves it.
  [[nodiscard]] bool is_closed() const { return !has_open_axis() && lasers.empty(); }
  /// The run is one of those that follow waves along x, and gets the defaults for that.
  [[nodiscard]] bool is_driven() const { return !lasers.empty() || window_start.has_value(); }

  /// After so many steps. The window is at the whole cell that is nearest to where light would be.
  [[nodiscard]] Ring ring(Index step = 0) const {
    Ring found{cells};
    for (int axis = 0; axis < 3; ++axis) found.margin[axis] = open[axis] ? margin_cells : 0;
    // The current of a particle that falls behind a window must not reach round to its front.
    if (window_start) found.margin[0] = std::max(margin_cells, 2 * reach(0) + 2);
    const double since = static_cast<double>(step) * dt - window_start.value_or(INFINITY);
    found.is_moving = since > 0;
    if (found.is_moving) found.shift = std::llround(light_speed * since / spacing()[0]);
    return found;
  }
  /// In cells: a particle deposits on no node that is so far away along an axis, or further.
  [[nodiscard]] Index reach(int axis) const { return order / 2 + 1 + filter[axis]; }

  [[nodiscard]] Point spacing() const {
    return {size[0] / cells[0], size[1] / cells[1], size[2] / cells[2]};
  }
  [[nodiscard]] double cell_volume() const { return spacing()[0] * spacing()[1] * spacing()[2]; }
  /// The distance that moves a particle by one cell. No particle may cross more than one in a step,
  /// so on a thin axis of one cell, where its place does not matter, this is longer than the cell.
  [[nodiscard]] Point crossing() const {
    Point lengths = spacing();
    for (int axis = 0; axis < 3; ++axis) {
      if (cells[axis] == 1 && light_speed * dt > largest_move * lengths[axis] * (1 + 1e-12))
        lengths[axis] = light_speed * dt / largest_move;
    }
    return lengths;
  }
  /// c dt in cells.
  [[nodiscard]] Point courant() const {
    const Point h = crossing();
    return {light_speed * dt / h[0], light_speed * dt / h[1], light_speed * dt / h[2]};
  }
  /// At most. A node's sum has a rounding for each of them.
  [[nodiscard]] double particles_in_a_cell() const {
    double count = 0;
    for (const Species& kind : species)
      count += static_cast<double>(kind.per_cell + std::ssize(kind.listed));
    return count;
  }
  /// Of the mobile species that have a density.
  [[nodiscard]] Index mobile_in_a_cell() const {
    Index count = 0;
    for (const Species& kind : species) count += kind.immobile ? 0 : kind.per_cell;
    return count;
  }
  [[nodiscard]] Index number_bytes() const { return single ? sizeof(float) : sizeof(double); }

  /// Particle::charge for a weight of 1.
  [[nodiscard]] double unit_charge(const Species& kind) const {
    return kind.charge / (permittivity * cell_volume());
  }
  /// J, for a kinetic_term() of 1.
  [[nodiscard]] double kinetic_unit() const {
    return permittivity * cell_volume() * light_speed * dt / 2;
  }
  /// Particle::response.
  [[nodiscard]] double response(const Species& kind) const {
    return kind.immobile ? 0 : kind.charge * dt / (2 * kind.mass * light_speed);
  }
};

/// Of each component of gamma v / c. Single precision still holds the products of the push.
inline constexpr double largest_momentum = 1e9;

/// As scheme.solver names it.
inline const char* solver_name(const Config& config) {
  return config.spectral ? "psatd" : config.ndfx ? "ndfx" : "yee";
}

deck::Schema deck_keys();
Config read_config(const deck::Node& deck);

}  // namespace ridgepoint::pic
