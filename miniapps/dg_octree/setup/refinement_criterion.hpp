// How fine the deck wants the mesh.
#pragma once

#include "miniapps/dg_octree/forest/vector.hpp"
#include "miniapps/dg_octree/setup/medium.hpp"

namespace ridgepoint::dg {

/// The formula and the wavelength are taken at a box's nodes. Each thread needs its own.
class RefinementCriterion {
 public:
  explicit RefinementCriterion(const Problem& problem)
      : problem_(problem), refine_(problem.config.mesh.refine), medium_(problem) {
    if (refine_.level) level_.emplace(*refine_.level);
  }

  [[nodiscard]] bool is_too_coarse(const Octant& box, int uniform_level) const {
    if (box.level == deepest_level) return false;
    if (box.level < uniform_level || in_fractal(box, uniform_level)) return true;
    if (refine_.frequency > 0 &&
        longest_edge(box) / problem_.config.degree > wavelength(box) / refine_.points)
      return true;
    return level_ && std::ranges::any_of(node_positions(problem_, box, 1e-8), [&](const Point& at) {
             return (*level_)(at) >= box.level + 1;
           });
  }

  /// Whether a box and its children disagree on its mass, as where a jump in the material cuts it.
  /// A transfer between them could keep the integrals only by shifting the state.
  [[nodiscard]] bool misses_material(const Octant& box) const {
    if (problem_.config.material.is_uniform()) return false;
    std::array<double, 2> children{};
    for (int c = 0; c < 8; ++c) {
      const std::array<double, 2> part = mean_masses(box.child(c));
      children = {children[0] + part[0] / 8, children[1] + part[1] / 8};
    }
    const std::array<double, 2> own = mean_masses(box);
    return std::max(std::abs(own[0] / children[0] - 1), std::abs(own[1] / children[1] - 1)) > 1e-3;
  }

 private:
  [[nodiscard]] std::array<double, 2> mean_masses(const Octant& box) const {
    const Nodal inverses = inverse_masses(problem_.config.equation, medium_.in(box), {1, {1}});
    std::array<double, 2> means{};
    for (Index node = 0; node < problem_.basis.nodes(); ++node) {
      for (int c = 0; c < 2; ++c) means[c] += problem_.basis.weight(node) / inverses.at(node)[c];
    }
    return means;
  }

  [[nodiscard]] bool in_fractal(Octant box, int uniform_level) const {
    if (box.level >= uniform_level + refine_.fractal) return false;
    for (; (0b0110'1001 >> box.child_number() & 1) != 0; box = box.parent()) {
      if (box.level == uniform_level) return true;
    }
    return false;
  }

  [[nodiscard]] double longest_edge(const Octant& box) const {
    double longest = 0;
    for (int axis = 0; axis < 3; ++axis) {
      Point end{};
      end[axis] = 1;
      const auto position = [&](double side) {
        return problem_.trees.position(box.tree, box.in_tree(side * end));
      };
      longest = std::max(longest, length(position(1) - position(-1)));
    }
    return longest;
  }

  [[nodiscard]] double wavelength(const Octant& box) const {
    const auto speed =
        problem_.config.equation == Equation::elastic ? &Material::shear_speed : &Material::speed;
    return std::ranges::min(medium_.in(box), {}, speed).*speed / refine_.frequency;
  }

  const Problem& problem_;
  const Refinement& refine_;
  Medium medium_;
  std::optional<Sampler> level_;
};

}  // namespace ridgepoint::dg
