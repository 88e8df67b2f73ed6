// The list of variants. Each adds itself from its own source file, which may lie outside the tree.
#pragma once

#include <string>
#include <string_view>
#include <tuple>

#include "common/base/registry.hpp"
#include "miniapps/stencil_idioms/kernels/traits.hpp"

namespace ridgepoint::idioms {

enum class Schedule {
  whole,      ///< one call for the rank's box, and the kernel brings its own threads
  tiles,      ///< threads share independent tiles
  wavefront,  ///< several steps at once, each trailing the one before
};

/// The kernel for a loop of the idiom of that name; null if the variant has none.
template <class Real>
using Lookup = BlockKernel<Real> (*)(std::string_view idiom, int loop);

/// Takes consecutive stages, each on its box, from the arrays of the first. It brings its threads.
template <class Real>
using SweepKernel = void (*)(const Arrays<Real>&, std::span<const Box>);

struct Variant {
  std::string name;
  std::string description;
  int rung = 100;  ///< its place in the list
  Schedule schedule = Schedule::tiles;
  bool on_device = false;  ///< whether its kernels are launched on the device

  /// Its kernels are given whole vectors only; the rest of a row goes to the plain ones.
  bool vectorised = false;

  // For the models.
  bool shuffled = false;
  bool bundled = false;
  std::string family;  ///< the struct that holds its `kernel`, as a regular expression

  std::tuple<Lookup<float>, Lookup<double>> kernels{};
  /// If it has them, they replace the solver's own wavefront.
  std::tuple<SweepKernel<float>, SweepKernel<double>> sweep{};

  [[nodiscard]] bool offers(std::string_view idiom) const {
    return std::get<Lookup<double>>(kernels)(idiom, 0) != nullptr;
  }
};

/// The vectors along x, y and z that a bundled variant updates together.
constexpr Index3 bundle_of(const Traits& idiom) {
  return idiom.dimensions == 3 ? Index3{1, 1, 2} : Index3{1, 4, 1};
}

inline const std::vector<Variant>& variants() { return Registry<Variant>::all(); }
inline const Variant& find_variant(std::string_view name) { return Registry<Variant>::find(name); }

/// Returns true, so that a constant's initialiser can call it before main().
inline bool register_variant(Variant variant) { return Registry<Variant>::add(std::move(variant)); }

}  // namespace ridgepoint::idioms
