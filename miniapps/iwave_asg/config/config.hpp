// The deck as typed values. Whatever can be checked without the model has been.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/deck/deck.hpp"
#include "common/deck/formula.hpp"
#include "common/io/grid_file.hpp"
#include "miniapps/iwave_asg/config/grid.hpp"
#include "miniapps/iwave_asg/config/wavelet.hpp"
#include "miniapps/iwave_asg/kernels/sweep.hpp"

namespace ridgepoint::iwave {

struct ModelFile {
  enum class Format { by_content, hdf5, raw };

  std::filesystem::path path;
  Format format = Format::by_content;
  std::optional<std::string> dataset;
  AxisOrder axes;  ///< empty for the format's usual order
  SampleType type = SampleType::float32;
  bool big_endian = false;
};

struct SeamGenerator {};

struct Quantity {
  std::string name;  ///< "velocity" or "density"
  deck::Location where;
  std::variant<double, deck::Formula, ModelFile, SeamGenerator> source;
};

struct ModelConfig {
  Quantity velocity;  ///< m/s
  Quantity density;   ///< kg/m^3
  bool broadcast = false;
};

struct TimeConfig {
  std::optional<double> dt;
  std::optional<double> end;
  std::optional<Index> steps;
  double cfl = 0;
  deck::Location dt_where;
  deck::Location end_where;
};

struct Source {
  Point position{};
  Wavelet wavelet;
  double amplitude = 1;  ///< m^3/s
};

/// Evenly spaced receivers, ends included. A lone receiver is a line of one.
struct ReceiverLine {
  Point from{};
  Point to{};
  Index count = 1;

  [[nodiscard]] Point position(Index n) const;
};

struct ReceiverConfig {
  std::vector<ReceiverLine> lines;
  std::optional<double> sample_interval;  ///< s; the time step if not given
  std::vector<Component> components;
  deck::Location where;

  [[nodiscard]] Index count() const;

  /// Calls `visit(number, position)` for each receiver in order. None is stored.
  template <class Visit>
  void for_each(Visit visit) const {
    Index number = 0;
    for (const ReceiverLine& line : lines) {
      for (Index n = 0; n < line.count; ++n) visit(number++, line.position(n));
    }
  }
};

struct SnapshotConfig {
  double interval = 0;  ///< s
  std::vector<Component> components;

  [[nodiscard]] bool wanted() const { return !components.empty(); }
};

struct ParallelConfig {
  std::optional<Index3> decomposition;
  bool overlap = true;
  deck::Location where;
};

struct Config {
  Grid grid;
  deck::Location grid_where;
  ModelConfig model;
  int radius = 0;  ///< half the order
  bool double_precision = false;
  TimeConfig time;
  std::vector<Source> sources;
  ReceiverConfig receivers;
  SnapshotConfig snapshots;
  bool initial_noise = false;
  std::uint64_t seed = 0;
  ParallelConfig parallel;
  Tiles tiles;  ///< 0 where the variant may choose
};

inline constexpr Index most_steps = 1'000'000'000;

deck::Schema deck_keys();

/// `ranks` matters only to a grid that is given for each rank.
Config read_config(const deck::Node& deck, int ranks);

}  // namespace ridgepoint::iwave
