#include "miniapps/iwave_asg/kernels/equation.hpp"

namespace ridgepoint::iwave {
namespace {

///   rho dv/dt = -grad p        dp/dt = -K div v
std::vector<UpdateRule> acoustic_rules() {
  constexpr int p = pressure_field;
  return {{Law::momentum, 0, {p, no_field, no_field}},
          {Law::momentum, 1, {no_field, p, no_field}},
          {Law::momentum, 2, {no_field, no_field, p}},
          {Law::pressure, p, {0, 1, 2}}};
}

///   rho dv/dt = div s          ds/dt = lambda (div v) I + mu (grad v + (grad v)^T)
std::vector<UpdateRule> elastic_rules() {
  constexpr auto s = stress_field;
  return {{Law::momentum, 0, {s(0, 0), s(0, 1), s(0, 2)}},
          {Law::momentum, 1, {s(1, 0), s(1, 1), s(1, 2)}},
          {Law::momentum, 2, {s(2, 0), s(2, 1), s(2, 2)}},
          {Law::normal_stress, s(0, 0), {0, 1, 2}},
          {Law::shear_stress, s(1, 2), {no_field, 2, 1}},
          {Law::shear_stress, s(0, 2), {2, no_field, 0}},
          {Law::shear_stress, s(0, 1), {1, 0, no_field}}};
}

}  // namespace

Equation::Equation(const EquationKind& of_kind)
    : kind(of_kind),
      halves{"velocity", kind.elastic ? "stress" : "pressure"},
      fields{{"vx", Half::velocity, {1, 0, 0}},
             {"vy", Half::velocity, {0, 1, 0}},
             {"vz", Half::velocity, {0, 0, 1}},
             {kind.elastic ? "sxx" : "pressure", Half::pressure, {0, 0, 0}},
             {"syy", Half::pressure, {0, 0, 0}},
             {"szz", Half::pressure, {0, 0, 0}},
             {"syz", Half::pressure, {0, 1, 1}},
             {"sxz", Half::pressure, {1, 0, 1}},
             {"sxy", Half::pressure, {1, 1, 0}}},
      rules(kind.elastic ? elastic_rules() : acoustic_rules()) {
  if (kind.dimensions == 2) {
    // The fields that lie between the nodes in y are then a wave of their own.
    std::erase_if(rules, [&](const UpdateRule& rule) {
      return !kind.antiplane && fields[rule.target].staggered[1] == 1;
    });
    for (UpdateRule& rule : rules) rule.sources[1] = no_field;
  }
  for (const UpdateRule& rule : rules) {
    for (int n = 0; n < rule.targets(); ++n) fields[rule.target + n].exists = true;
    for (int axis = 0; axis < 3; ++axis) {
      if (rule.sources[axis] != no_field) fields[rule.sources[axis]].differenced[axis] = 1;
    }
  }
}

std::vector<std::size_t> Equation::read_by(Half half) const {
  std::vector<std::size_t> numbers;
  for (std::size_t n = 0; n < fields.size(); ++n) {
    if (fields[n].half != half && fields[n].differenced != Index3{}) numbers.push_back(n);
  }
  return numbers;
}

std::vector<Index3> Equation::halo_depths(Half half, Index radius) const {
  std::vector<Index3> depths;
  for (const std::size_t n : read_by(half)) {
    const Index3& along = fields[n].differenced;
    depths.push_back({radius * along[0], radius * along[1], radius * along[2]});
  }
  return depths;
}

int Equation::field_count(Half half) const {
  return static_cast<int>(std::ranges::count_if(
      fields, [&](const StaggeredField& field) { return field.exists && field.half == half; }));
}

int Equation::derivatives_along(int axis) const {
  return static_cast<int>(std::ranges::count_if(
      rules, [&](const UpdateRule& rule) { return rule.sources[axis] != no_field; }));
}

}  // namespace ridgepoint::iwave
