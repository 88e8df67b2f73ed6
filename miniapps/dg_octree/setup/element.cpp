#include "miniapps/dg_octree/setup/element.hpp"

#include "miniapps/dg_octree/forest/vector.hpp"
#include "miniapps/dg_octree/setup/layers.hpp"

namespace ridgepoint::dg {
namespace {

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
  const auto range = [&](auto of) {
    const auto [least, most] = std::ranges::minmax(materials, {}, of);
    return std::pair(std::invoke(of, least), std::invoke(of, most));
  };
  const auto [least_impedance, most_impedance] =
      range([](const Material& m) { return m.density * m.speed; });
  const double most_modulus =
      range([](const Material& m) { return m.density * m.speed * m.speed; }).second;
  return std::max(most_impedance / range(&Material::density).first, most_modulus / least_impedance);
}

}  // namespace

Element::Kind Element::kind_of(const Trees& trees, const Octant& octant) {
  const auto edges = trees.affine_edges(octant);
  if (!edges) return curved;
  for (int axis = 0; axis < 3; ++axis) {
    if ((*edges)[axis][(axis + 1) % 3] != 0 || (*edges)[axis][(axis + 2) % 3] != 0) return affine;
  }
  return cartesian;
}

Element::Element(const Problem& problem, const Medium& medium, const Octant& octant)
    : kind(kind_of(problem.trees, octant)),
      materials(medium.at_nodes(octant)),
      damping(damping_rates(problem, octant)) {
  role.is_fluid = is_fluid(problem, materials);
  const double slowest = std::ranges::min(materials, {}, &Material::slowest).slowest();
  materials = medium.effective(octant, std::move(materials));
  const Basis& basis = problem.basis;
  Metrics geometry = metrics(problem, octant);
  const Nodal& jacobian = geometry.jacobians;
  normals = std::move(geometry.normals);
  inverse_masses = dg::inverse_masses(problem.equation_of(role), materials, jacobian);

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
  const double finest =
      std::ldexp(1.0, -std::max(problem.config.adapt.max_level - octant.level, 0));
  // For a cube of side h this is h / (c (N + 1)^2).
  const double distance = finest * 6 / (crossings * static_cast<double>(basis.n * basis.n));
  stable_steps = {distance / fastest_wave(materials), distance / fastest_on_a_mortar(materials)};
  for (const Nodal& rates : damping) {
    for (double& step : stable_steps)
      step = rates.values.empty() ? step : std::min(step, 1 / std::ranges::max(rates.values));
  }
  for (int axis = 0; axis < 3 && kind == cartesian && problem.sizes.normal == 3; ++axis)
    lengths[axis] = {1, {normals[axis].values[axis]}};
  node_transit = finest * longest_edge(problem.trees, octant) / problem.config.degree / slowest;
}

}  // namespace ridgepoint::dg
