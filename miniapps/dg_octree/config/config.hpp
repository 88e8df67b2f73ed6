// The deck as typed structs.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "common/app/checkpoint.hpp"
#include "common/app/checkpoint_clock.hpp"
#include "common/deck/quantity.hpp"
#include "miniapps/dg_octree/kernels/physics.hpp"

namespace ridgepoint::dg {

class GridWindow;

struct Quantity : deck::Quantity {
  std::string unit;                    ///< that a file has to be in, if it names one
  std::shared_ptr<GridWindow> window;  ///< once the file is open
};

enum class Shape { unit, periodic, brick, rotcubes, shell, file };

struct Refinement {
  int fractal = 0;
  std::optional<Quantity> level;
  double frequency = 0;  ///< Hz, for following the wavelength; 0 if it does not
  double points = 0;     ///< in a wavelength
};

struct MeshConfig {
  Shape shape = Shape::unit;
  std::filesystem::path file;
  Index3 trees{1, 1, 1};  ///< of a brick
  std::array<bool, 3> periodic{};
  Point size{1, 1, 1};
  std::array<double, 2> radii{0.55, 1};
  double warp = 0;
  int level = 0;
  bool full_balance = false;
  bool allows_cracks = false;
  Refinement refine;
  deck::Location where;
};

struct MaterialConfig {
  Quantity density{{.value = 1}};
  Quantity speed{{.value = 1}};
  Quantity shear_speed{{.value = 0.5}};

  [[nodiscard]] bool is_uniform() const {
    return density.is_uniform() && speed.is_uniform() && shear_speed.is_uniform();
  }
};

/// What advection moves along: velocity + rotation x position. One of them is zero.
struct Flow {
  Point velocity{};
  Point rotation{};

  [[nodiscard]] bool rotates() const { return rotation != Point{}; }
};

enum class Start { plane_wave, free_stream, custom };
enum class Boundary { reflecting, free, absorbing, exact };

struct BoundaryPatch {
  Quantity where;
  Boundary kind;
};

struct Source {
  Point position;
  Point strength;  ///< a force; or in its first component, a rate of injection
  double frequency;
  double delay;
  deck::Location where;
};

struct TimeConfig {
  std::optional<double> dt;
  std::optional<Index> steps;
  double end = 0;
  double cfl = 1;
  Index check_every = 100;
  deck::Location where;
};

struct AdaptConfig {
  Index every = 0;  ///< steps; 0 for never
  int max_level = 0;
  double refine_above = 0;
  double coarsen_below = 0;
};

struct Config {
  MeshConfig mesh;
  int degree = 4;
  Equation equation = Equation::acoustic;
  MaterialConfig material;
  Flow flow;
  Start start = Start::custom;
  std::vector<Quantity> initial;  ///< for each unknown
  Boundary boundary = Boundary::absorbing;
  std::vector<BoundaryPatch> patches;
  std::vector<Source> sources;
  std::vector<Point> receivers;
  deck::Location receivers_where;
  TimeConfig time;
  double least_nodes = 2.5;  ///< in a wavelength at twice the sources' frequency
  AdaptConfig adapt;
  Index snapshot_every = 0;
  bool final_snapshot = true;
  CheckpointConfig checkpoint;
  Identity identity;  ///< all but that of a mesh file
};

std::string name_of(Equation equation);
std::vector<std::string> unknown_names(Equation equation);
std::string unit_of_unknown(Equation equation, int unknown);

deck::Schema deck_keys();
Config read_config(const deck::Node& deck);

}  // namespace ridgepoint::dg
