// The task that the solver hands to a variant.
//
// A time step is two half steps: velocity from the gradient of pressure, then pressure from the
// divergence of velocity. Both update in place. A *sweep* is a run of consecutive half steps,
// its *stages*, each on a box of its own. No stage needs data from another rank, so a variant may
// interleave them in any way that keeps one rule: a point is updated only when the stage before
// has been done within `radius` points of it.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "common/parallel/wavefront.hpp"

namespace ridgepoint::iwave {

inline constexpr int largest_radius = 6;

// Of the unrolled kernels. A long stencil has a pass for z and one for y and x.
inline constexpr int planes_at_once = 4;
inline constexpr int rows_at_once = 2;
inline constexpr int largest_radius_in_one_pass = 2;
inline constexpr int planes_in_one_pass = 2;

/// In a solid, the second half step updates all the stresses.
enum class Half { velocity, pressure };

/// The half step that comes `stages` after `first`.
constexpr Half half_after(Half first, Index stages) {
  return (first == Half::velocity) == (stages % 2 == 0) ? Half::velocity : Half::pressure;
}

/// After n steps, the field that a half step updates is known at the time (n - lag) dt.
constexpr double lag_of(Half half) { return half == Half::velocity ? 0.5 : 0; }

/// The half step that begins after n steps is centred on the time (n + middle) dt.
constexpr double middle_of(Half half) { return 0.5 - lag_of(half); }

/// What a run can record. The velocity components are numbered like their axes. The last four are
/// derivatives of the velocity, which only snapshots hold.
enum class Component { vx, vy, vz, pressure, divergence, curl_x, curl_y, curl_z };

/// Those that an acoustic wavefield stores.
inline constexpr std::array all_components{Component::vx, Component::vy, Component::vz,
                                           Component::pressure};

constexpr Half half_of(Component component) {
  return component == Component::pressure ? Half::pressure : Half::velocity;
}

constexpr const char* name_of(Component component) {
  return std::array{
      "vx", "vy", "vz", "pressure", "divergence", "curl_x", "curl_y", "curl_z"}[static_cast<int>(
      component)];
}

constexpr const char* unit_of(Component component) {
  return component < Component::pressure ? "m/s" : component == Component::pressure ? "Pa" : "1/s";
}

/// 1 along each axis on which it lies half a spacing past the nodes.
constexpr Index3 staggering_of(Component component) {
  return std::array<Index3, 8>{{{1, 0, 0},
                                {0, 1, 0},
                                {0, 0, 1},
                                {0, 0, 0},
                                {0, 0, 0},
                                {0, 1, 1},
                                {1, 0, 1},
                                {1, 1, 0}}}[static_cast<int>(component)];
}

/// Sizes that change the speed and never the result.
struct Tiles {
  Index rows = 0;
  Index planes = 0;
  Index steps = 0;  ///< in one sweep
};

struct Sweep {
  Half first = Half::velocity;

  /// One for each stage, in the rank's own indices; any may be empty. In x, a box starts on a
  /// whole vector, and ends on one or at the end of the row.
  std::span<const Box> boxes;

  Tiles tiles;

  /// To be called, from any thread, for each block as soon as its stage is done and before any
  /// later stage reads it. The solver injects sources, mirrors the free surface and feeds the
  /// receivers here.
  std::function<void(Index stage, const Box& block)> finished;

  // Only a variant that has Variant::ghosts gets these two. It marches through y upward and through
  // z as `heading` says, and calls `starting` before each block of the first stage.
  std::function<void(const Box& block)> starting;
  Heading heading = Heading::either;

  [[nodiscard]] Index stages() const { return std::ssize(boxes); }
  [[nodiscard]] Half half(Index stage) const { return half_after(first, stage); }
};

}  // namespace ridgepoint::iwave
