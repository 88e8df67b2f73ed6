// An equation on the staggered grid, as data: its fields, and how each half step updates them. The
// schedules, the halos, the checkpoints and the kernels of system/ all follow from it.
#pragma once

#include <vector>

#include "miniapps/iwave_asg/kernels/sweep.hpp"

namespace ridgepoint::iwave {

struct EquationKind {
  bool elastic = false;
  bool lossy = false;
  int dimensions = 3;
  bool antiplane = false;  ///< in 2-D, whether anything moves along y

  /// Only this equation has all the variants, and ghost zones.
  [[nodiscard]] bool has_ladder() const { return !elastic && !lossy && dimensions == 3; }
};

// Fields 0 to 2 are the velocities. Then comes the pressure, or the stresses xx, yy, zz, yz, xz,
// xy.
inline constexpr int pressure_field = 3;
inline constexpr int no_field = -1;
constexpr int stress_field(int a, int b) { return a == b ? 3 + a : 9 - a - b; }

struct StaggeredField {
  const char* name;
  Half half;             ///< that updates it
  Index3 staggered;      ///< 1 along each axis on which it lies half a spacing past the nodes
  Index3 differenced{};  ///< 1 along each axis on which the other half step takes its differences
  bool exists = false;   ///< a 2-D equation lacks some
};

/// What is done with the derivatives at a point (system/laws.hpp).
enum class Law { momentum, pressure, normal_stress, shear_stress };

constexpr int targets_of(Law law) { return law == Law::normal_stress ? 3 : 1; }

struct UpdateRule {
  Law law;
  int target;                  ///< the field that changes; for the normal stresses, the first
  std::array<int, 3> sources;  ///< the field that is differenced along each axis, or no_field

  [[nodiscard]] Half half() const { return law == Law::momentum ? Half::velocity : Half::pressure; }
  [[nodiscard]] int targets() const { return targets_of(law); }
};

struct Equation {
  explicit Equation(const EquationKind& of_kind = {});

  /// The fields that a half step reads across the faces of a subdomain.
  [[nodiscard]] std::vector<std::size_t> read_by(Half half) const;

  /// How deep it reads each of those, with a stencil of this radius.
  [[nodiscard]] std::vector<Index3> halo_depths(Half half, Index radius) const;

  /// The numbers of fields that exist: all, or those that a half step updates.
  [[nodiscard]] int field_count() const {
    return field_count(Half::velocity) + field_count(Half::pressure);
  }
  [[nodiscard]] int field_count(Half half) const;

  /// The number of derivatives along an axis in a whole step.
  [[nodiscard]] int derivatives_along(int axis) const;

  EquationKind kind;
  std::array<const char*, 2> halves;  ///< the names of their regions
  std::vector<StaggeredField> fields;
  std::vector<UpdateRule> rules;
};

}  // namespace ridgepoint::iwave
