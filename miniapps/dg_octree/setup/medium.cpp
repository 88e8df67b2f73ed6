#include "miniapps/dg_octree/setup/medium.hpp"

#include "common/base/text.hpp"
#include "miniapps/dg_octree/forest/vector.hpp"
#include "miniapps/dg_octree/setup/gridded.hpp"

namespace ridgepoint::dg {

Sampler::Sampler(const Quantity& quantity) : quantity_(&quantity) {
  if (quantity.formula) formula_ = std::make_unique<deck::Evaluator>(*quantity.formula);
}

double Sampler::operator()(const Point& position) const {
  const double value = formula_            ? (*formula_)(position)
                       : quantity_->window ? quantity_->window->at(position)
                                           : quantity_->value;
  if (std::isfinite(value)) return value;
  throw quantity_->where.error("the value is {} at {}, but it must be finite everywhere", value,
                               format_point(position));
}

Medium::Medium(const Problem& problem)
    : problem_(&problem),
      density_(problem.config.material.density),
      speed_(problem.config.material.speed),
      shear_speed_(problem.config.material.shear_speed) {}

Material Medium::at(const Point& position) const {
  const MaterialConfig& config = problem_->config.material;
  const Material material{density_(position), speed_(position), shear_speed_(position)};
  const auto require = [&](bool holds, const Quantity& quantity, double value, const char* wanted) {
    if (!holds)
      throw quantity.where.error("the value is {:g} at {}, but it must be {}", value,
                                 format_point(position), wanted);
  };
  require(material.density > 0, config.density, material.density, "above zero");
  require(material.speed > 0, config.speed, material.speed, "above zero");
  if (problem_->config.equation == Equation::elastic) {
    require(material.shear_speed > 0 && material.shear_speed < std::sqrt(0.75) * material.speed,
            config.shear_speed, material.shear_speed,
            "above zero and under 0.866 times material.speed");
  }
  return material;
}

std::vector<Material> Medium::in(const Octant& element) const {
  if (problem_->config.material.is_uniform()) return {at({})};
  std::vector<Material> materials;
  for (const Point& position : node_positions(*problem_, element, 1e-8))
    materials.push_back(at(position));
  return materials;
}

Nodal inverse_masses(Equation equation, std::span<const Material> materials,
                     const Nodal& jacobians) {
  Nodal masses{sizes_of(equation).masses};
  for (std::size_t node = 0; node < std::max(materials.size(), jacobians.values.size()); ++node) {
    const auto [density, speed, shear_speed] = materials[materials.size() == 1 ? 0 : node];
    const double modulus = density * speed * speed;
    const double mu = density * shear_speed * shear_speed;
    const Point factors = equation == Equation::advection ? Point{1}
                          : equation == Equation::acoustic
                              ? Point{modulus, 1 / density}
                              : Point{1 / density, mu, modulus - 2 * mu};
    for (Index c = 0; c < masses.width; ++c)
      masses.values.push_back(factors[c] / *jacobians.at(node));
  }
  masses.shrink();
  return masses;
}

Admittance admittance(Equation equation, const Material& material) {
  if (equation == Equation::acoustic) return {1 / (material.density * material.speed), 0};
  return {material.density * material.speed, material.density * material.shear_speed};
}

void couple(Equation equation, const double* outward_normal, const Admittance& own,
            const Admittance& other, std::vector<double>& couplings) {
  if (equation == Equation::advection) return couplings.push_back(std::min(*outward_normal, 0.0));
  const double area = length({outward_normal[0], outward_normal[1], outward_normal[2]});
  const auto inverse_sum = [&](int way) { return 1 / (area * (own[way] + other[way])); };
  if (equation == Equation::acoustic) {
    couplings.insert(couplings.end(), {area * own[0], inverse_sum(0)});
  } else {
    couplings.insert(couplings.end(), {area * own[1], (own[0] - own[1]) / area, inverse_sum(1),
                                       (inverse_sum(0) - inverse_sum(1)) / (area * area)});
  }
}

}  // namespace ridgepoint::dg
