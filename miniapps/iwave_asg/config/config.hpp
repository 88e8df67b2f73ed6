// The deck as typed values. Whatever can be checked without the model has been.
#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "common/app/checkpoint_clock.hpp"
#include "common/deck/deck.hpp"
#include "common/deck/formula.hpp"
#include "common/deck/time_steps.hpp"
#include "common/seismic/point_set.hpp"
#include "common/seismic/units.hpp"
#include "common/seismic/wavelet.hpp"
#include "miniapps/iwave_asg/config/grid.hpp"
#include "miniapps/iwave_asg/formats/model_file.hpp"
#include "miniapps/iwave_asg/kernels/equation.hpp"

namespace ridgepoint::iwave {

struct SeamGenerator {};

enum class Sign { of_property, any };

struct Quantity {
  Property property{};
  deck::Location where;
  std::optional<double> unit;  ///< in SI, if the deck names one
  std::variant<double, deck::Formula, ModelFile, SeamGenerator> source;
  Sign sign = Sign::of_property;
};

struct ModelConfig {
  Quantity stiffness;                      ///< velocity or bulk modulus
  Quantity mass;                           ///< density or buoyancy
  std::optional<Quantity> shear_velocity;  ///< if, and only if, the equation is elastic
  std::optional<Quantity> q;
  std::optional<Quantity> shear_q;
  double q_frequency = 0;  ///< Hz, at which the velocities are the phase speeds
  bool broadcast = false;
  bool averaging = true;
};

struct TimeConfig {
  std::optional<double> dt;
  std::optional<double> end;
  std::optional<Index> steps;
  double cfl = 0;
  bool correction = true;
  deck::Location dt_where;
  deck::Location end_where;
};

struct AccuracyConfig {
  double tolerance = 0.1;
  std::optional<double> lowest_velocity;  ///< m/s
  deck::Location where;                   ///< of the spacing
};

struct Source {
  Point position{};
  std::size_t wavelet = 0;                           ///< its place in Config::wavelets
  double amplitude = 1;                              ///< m^3/s, or else the factor of the next two
  std::optional<Point> force;                        ///< N
  std::optional<std::array<double, 6>> moment_rate;  ///< N m/s: xx, yy, zz, yz, xz, xy

  [[nodiscard]] bool injects_volume() const { return !force && !moment_rate; }

  /// Whether it makes waves that move along y.
  [[nodiscard]] bool is_antiplane() const {
    return (force && (*force)[1] != 0) ||
           (moment_rate && ((*moment_rate)[3] != 0 || (*moment_rate)[5] != 0));
  }
};

struct ReceiverConfig {
  PointSet points;
  std::optional<double> sample_interval;  ///< s; the time step if not given
  std::vector<Component> components;
  std::set<FileFormat> formats;  ///< HDF5 is written in any case
  deck::Location where;

  [[nodiscard]] Index count() const { return points.count(); }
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

enum class Task { model, born, migrate, gradient, invert };

inline constexpr std::array task_names{"model", "born", "migrate", "gradient", "invert"};

constexpr const char* name_of(Task task) { return task_names[static_cast<int>(task)]; }
constexpr bool reads_data(Task task) { return task > Task::born; }

/// It removes what comes before the time `delay + slowness x distance`.
struct Mute {
  double slowness = 0;  ///< s/m
  double delay = 0;     ///< s
  double taper = 0.05;  ///< s
};

struct DataConfig {
  std::filesystem::path file;
  deck::Location where;
  std::array<double, 2> offsets{0, INFINITY};  ///< m
  std::optional<Mute> mute;

  [[nodiscard]] bool counts(double offset) const {
    return offsets[0] <= offset && offset <= offsets[1];
  }
};

struct InversionConfig {
  std::vector<double> bands;                    ///< Hz: the cut-off of each
  Index iterations = 10;                        ///< in each band
  std::optional<std::array<double, 2>> bounds;  ///< m/s
  deck::Location bounds_where;
  std::optional<Quantity> mask;
};

/// Each task has the parts that it needs.
struct ImagingConfig {
  Quantity perturbation;
  DataConfig data;
  std::optional<Index> states;  ///< a rank's storage is for so many, or has so many bytes
  std::optional<double> storage_bytes;
  deck::Location storage_where;
  std::set<FileFormat> formats;  ///< HDF5 is written in any case
  deck::Location formats_where;
  InversionConfig inversion;
};

struct Config {
  Task task = Task::model;
  ImagingConfig imaging;
  EquationKind equation;
  Grid grid;
  deck::Location grid_where;
  deck::Location layers_where;
  std::optional<bool> sponge;  ///< in the absorbing layers; if not given, where the model needs one
  ModelConfig model;
  int radius = 0;  ///< half the order
  bool double_precision = false;
  TimeConfig time;
  AccuracyConfig accuracy;
  std::vector<Wavelet> wavelets;  ///< one for each item of the deck's `sources`
  std::vector<Source> sources;
  deck::Location sources_where;
  ReceiverConfig receivers;
  bool has_receivers = false;  ///< in any shot
  SnapshotConfig snapshots;
  bool initial_noise = false;
  std::uint64_t seed = 0;
  ParallelConfig parallel;
  Tiles tiles;               ///< 0 where the variant may choose
  std::optional<bool> tune;  ///< whether to try other tiles; if not given, in long runs
  CheckpointConfig checkpoint;
  Index shot_number = 1;
  std::map<std::string, double> derived;  ///< defaults that follow from other keys, by path

  [[nodiscard]] Point source_centre() const { return centre_of(sources, &Source::position); }

  /// Whether it records waves from sources, so that their accuracy matters.
  [[nodiscard]] bool models_waves() const {
    return !sources.empty() && !initial_noise && (has_receivers || snapshots.wanted());
  }
};

deck::Schema deck_keys();

Quantity read_quantity(const deck::Node& node, Property property, const deck::Node& define,
                       Sign sign = Sign::of_property);

/// `ranks` matters only to a grid that is given for each rank.
Config read_config(const deck::Node& deck, int ranks);

}  // namespace ridgepoint::iwave
