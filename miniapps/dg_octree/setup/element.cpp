#include "miniapps/dg_octree/setup/element.hpp"

#include "miniapps/dg_octree/forest/vector.hpp"

namespace ridgepoint::dg {
namespace {

Element::Kind kind_of(const Trees& trees, int tree) {
  const auto& edges = trees.affine_edges(tree);
  if (!edges) return Element::curved;
  for (int axis = 0; axis < 3; ++axis) {
    if ((*edges)[axis][(axis + 1) % 3] != 0 || (*edges)[axis][(axis + 2) % 3] != 0)
      return Element::affine;
  }
  return Element::cartesian;
}

/// Where the material varies, a stiff node can drive a light one.
double fastest_wave(std::span<const Material> materials) {
  double modulus = 0;
  double density = INFINITY;
  for (const Material& material : materials) {
    modulus = std::max(modulus, material.density * material.speed * material.speed);
    density = std::min(density, material.density);
  }
  return std::sqrt(modulus / density);
}

/// A mortar lets any node's flux act on any other's mass.
double fastest_on_a_mortar(std::span<const Material> materials) {
  const auto range = [&](int power) {
    const auto of = [=](const Material& material) {
      return material.density * std::pow(material.speed, power);
    };
    const auto [least, most] = std::ranges::minmax(materials, {}, of);
    return std::pair(of(least), of(most));
  };
  const auto [least_impedance, most_impedance] = range(1);
  return std::max(most_impedance / range(0).first, range(2).second / least_impedance);
}

}  // namespace

Element::Element(const Problem& problem, const Medium& medium, const Octant& octant,
                 bool has_mortar)
    : kind(kind_of(problem.trees, octant.tree)),
      materials(medium.in(octant)),
      normals(scaled_normals(problem, octant)) {
  const Basis& basis = problem.basis;
  const Nodal jacobian = jacobians(problem, octant);
  inverse_masses = dg::inverse_masses(problem.config.equation, materials, jacobian);

  double crossings = 0;  // of the reference cube's axes, in a unit of time and at a speed of 1
  const bool uniform = jacobian.is_uniform() && normals[0].is_uniform();
  for (Index node = 0; node < (uniform ? 1 : basis.nodes()); ++node) {
    volume += (uniform ? 8 : basis.weight(node)) * *jacobian.at(node);
    double sum = 0;
    for (const Nodal& normal : normals) {
      Point vector{};
      std::copy_n(normal.at(node), normal.width, vector.begin());
      sum += length(vector);
    }
    crossings = std::max(crossings, sum / *jacobian.at(node));
  }
  const double fastest = has_mortar ? fastest_on_a_mortar(materials) : fastest_wave(materials);
  const double finest =
      std::ldexp(1.0, -std::max(problem.config.adapt.max_level - octant.level, 0));
  // For a cube of side h this is h / (c (N + 1)^2).
  stable_dt = finest * 6 / (crossings * fastest * static_cast<double>(basis.n * basis.n));
  const auto speed =
      problem.config.equation == Equation::elastic ? &Material::shear_speed : &Material::speed;
  node_transit = finest * std::cbrt(volume) / problem.config.degree /
                 (std::ranges::min(materials, {}, speed).*speed);
}

}  // namespace ridgepoint::dg
