// The list of variants. Each adds itself from its own source file, which may lie outside the tree:
//
//   const bool registered = register_variant(
//       {.name = "mine", .description = "..."},
//       [](const auto& wavefield, const Sweep& sweep) { ... });
#pragma once

#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "common/base/registry.hpp"
#include "common/parallel/device.hpp"
#include "miniapps/iwave_asg/kernels/equation.hpp"
#include "miniapps/iwave_asg/kernels/ghost_zone.hpp"
#include "miniapps/iwave_asg/kernels/system/sweeps.hpp"

namespace ridgepoint::iwave {

template <class Real>
struct Wavefield;

template <class Real>
using SweepFunction = void (*)(const Wavefield<Real>&, const Sweep&);

template <class Real>
using SystemFunction = void (*)(const System<Real>&, const Sweep&);

template <class Real>
struct Stage;

template <class Real>
using StageFunction = void (*)(const Stage<Real>&);

/// How many stages a variant takes in one sweep.
enum class Depth {
  half_step,
  step,
  several_steps,  ///< Tiles::steps of them
};

/// The kernels that a variant is built from, for the models.
enum class Loops { scalar, rows, passes, prefetched_passes };

struct Variant {
  std::string name;
  std::string description;
  int rung = 100;  ///< its place in the list
  /// Its kernels run on the device, and it reports each box from the main thread. The others run on
  /// the host's threads, and need the arrays in the host's memory.
  bool on_device = false;
  Depth depth = Depth::half_step;
  Tiles tiles{.rows = 16,
              .planes = 64};  ///< for a sweep of half a step, unless the deck gives others
  Loops loops = Loops::scalar;
  std::tuple<SweepFunction<float>, SweepFunction<double>> sweep{};
  /// If it has them, they replace the solver's exchange round each half step (exchange/stage.hpp).
  std::tuple<StageFunction<float>, StageFunction<double>> stage{};
  /// If it has them, its sweeps can reach up to the neighbours (kernels/ghost_zone.hpp).
  std::tuple<GhostKernels<float>, GhostKernels<double>> ghosts{};
  /// If it has them, it serves elastic, lossy and 2-D runs too (system/update.hpp).
  std::tuple<SystemFunction<float>, SystemFunction<double>> system{};
  /// Whether its velocity half step applies a `pending` imaging condition (kernels/imaging.hpp) to
  /// the pressure that it reads. That saves a variant on the device a pass over its memory.
  bool correlates = false;

  [[nodiscard]] bool serves(const EquationKind& kind) const {
    return kind.has_ladder() || std::get<0>(system) != nullptr;
  }
};

/// The variant that `tuned` stands for.
inline constexpr const char* tuned_variant = "wavefront";

/// From the plainest to the fastest.
inline const std::vector<Variant>& variants() { return Registry<Variant>::all(); }
inline const Variant& find_variant(std::string_view name) { return Registry<Variant>::find(name); }

/// `sweep` is a generic lambda that captures nothing. Returns true, so that a constant's
/// initialiser can call it before main().
template <class GenericSweep>
bool register_variant(Variant variant, GenericSweep sweep) {
  variant.sweep = {sweep, sweep};
  return Registry<Variant>::add(std::move(variant));
}

/// Calls `kernel.template operator()<radius>()`, which turns it into a compile-time value.
template <int candidate = 1, class Kernel>
void specialise_radius(int radius, Kernel kernel) {
  if constexpr (candidate < largest_radius) {
    if (radius > candidate) return specialise_radius<candidate + 1>(radius, kernel);
  }
  kernel.template operator()<candidate>();
}

/// The same for `kernel.template operator()<radius, half>()`.
template <class Kernel>
void specialise(int radius, Half half, Kernel kernel) {
  specialise_radius(radius, [&]<int fixed> {
    if (half == Half::velocity) return kernel.template operator()<fixed, Half::velocity>();
    kernel.template operator()<fixed, Half::pressure>();
  });
}

}  // namespace ridgepoint::iwave
