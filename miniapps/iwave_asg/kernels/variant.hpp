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
#include "miniapps/iwave_asg/kernels/ghost_zone.hpp"
#include "miniapps/iwave_asg/kernels/sweep.hpp"

namespace ridgepoint::iwave {

template <class Real>
struct Wavefield;

template <class Real>
using SweepFunction = void (*)(const Wavefield<Real>&, const Sweep&);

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
};

/// The variant that `tuned` stands for.
inline const char* tuned_variant() { return memory_is_separate() ? "portable" : "wavefront"; }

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

/// Calls `kernel.template operator()<radius, half>()`, which turns both into compile-time values.
template <int candidate = 1, class Kernel>
void specialise(int radius, Half half, Kernel kernel) {
  if constexpr (candidate < largest_radius) {
    if (radius > candidate) {
      specialise<candidate + 1>(radius, half, kernel);
      return;
    }
  }
  if (half == Half::velocity) {
    kernel.template operator()<candidate, Half::velocity>();
  } else {
    kernel.template operator()<candidate, Half::pressure>();
  }
}

}  // namespace ridgepoint::iwave
