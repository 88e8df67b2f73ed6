// A deck, validated.
#pragma once

#include <optional>
#include <vector>

#include "common/app/checkpoint.hpp"
#include "common/app/checkpoint_clock.hpp"
#include "common/deck/time_steps.hpp"
#include "miniapps/xgc_push/equilibrium/solovev.hpp"
#include "miniapps/xgc_push/mesh/rings.hpp"

namespace ridgepoint::xgc {

inline constexpr Index most_particles = Index{1} << 42U;

struct InputFile {
  std::filesystem::path path;
  deck::Location where;
};

/// weight cos(m theta - n phi + phase)
struct Mode {
  int m = 0;
  int n = 0;
  double weight = 1;
  double phase = 0;
};

struct PotentialConfig {
  double amplitude = 0;  ///< V
  std::vector<Mode> modes;

  [[nodiscard]] bool is_axisymmetric() const {
    return amplitude == 0 ||
           std::ranges::all_of(modes, [](const Mode& mode) { return mode.n == 0; });
  }
};

struct Launch {
  Place at;
  double phi = 0;
  double pitch = 0;  ///< v_parallel / v
  deck::Location where;
};

struct ParticlesConfig {
  Index count = 0;
  double energy = 0;  ///< eV
  std::uint64_t seed = 0;
  std::vector<Launch> list;  ///< empty if they are placed at random
  deck::Location where;
};

struct Config {
  InputFile geqdsk;
  std::optional<Index> smoothing;  ///< passes; build_tokamak() chooses them if the deck does not
  std::optional<Solovev> solovev;  ///< in place of those
  InputFile nodes, elements;
  std::optional<RingsConfig> rings;  ///< in their place
  int planes = 0;
  PotentialConfig potential;
  ParticlesConfig particles;
  double dt = 0;  ///< 0 until settle_time() has chosen it
  std::optional<double> end;
  Index subcycles = 0;
  Index steps = 0;
  int domains = 1;
  double tolerance = 0;
  Index orbits = 0;
  bool output_fields = false;
  bool output_particles = false;
  CheckpointConfig checkpoint;
  Identity identity;  ///< without the mesh and the equilibrium
};

deck::Schema deck_keys();
Config read_config(const deck::Node& deck, int ranks);

}  // namespace ridgepoint::xgc
