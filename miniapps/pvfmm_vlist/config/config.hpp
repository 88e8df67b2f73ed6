// The deck as typed structs.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/deck/deck.hpp"
#include "miniapps/pvfmm_vlist/solver/method.hpp"

namespace ridgepoint::fmm {

enum class Distribution { uniform, ellipsoid, sphere, plummer, lattice };

struct Generator {
  Distribution distribution;
  Index count;
  std::uint64_t seed;
  Point brick{1, 1, 1};  ///< that uniform points fill
};

struct ParticleFile {
  std::filesystem::path path;
  std::vector<std::string> columns;   ///< of a table, as names or numbers from 1; may be empty
  std::vector<std::string> datasets;  ///< of HDF5; may be empty
};

struct ParticleConfig {
  std::variant<Generator, ParticleFile> origin;
  int components;  ///< of the densities; 0 for targets
  deck::Location where;
};

enum class Mode { fmm, vlist };

struct Config {
  Mode mode = Mode::fmm;
  ParticleConfig sources;
  std::optional<ParticleConfig> targets;
  Method method;
  Index evaluations = 1;
  Index samples = 0;
  bool writes_fields = true;
};

deck::Schema deck_keys();
Config read_config(const deck::Node& deck);

}  // namespace ridgepoint::fmm
