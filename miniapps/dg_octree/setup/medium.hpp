// The deck's quantities in space, and the coefficients that the equations make of the material.
#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "common/parallel/threads.hpp"
#include "miniapps/dg_octree/setup/geometry.hpp"

namespace ridgepoint::dg {

/// Evaluates a quantity, which must outlive it. Each thread needs its own.
class Sampler {
 public:
  explicit Sampler(const Quantity& quantity);

  /// A value that is not finite is bad input.
  double operator()(const Point& position) const;

 private:
  const Quantity* quantity_;
  std::unique_ptr<deck::Evaluator> formula_;
};

struct Material {
  double density;
  double speed;
  double shear_speed;
};

/// Each thread needs its own.
class Medium {
 public:
  explicit Medium(const Problem& problem);

  /// One that no wave could cross is bad input.
  [[nodiscard]] Material at(const Point& position) const;

  /// At each node, or one for all. Nodes on a face are taken from just inside, so that a jump there
  /// is sharp.
  [[nodiscard]] std::vector<Material> in(const Octant& element) const;

 private:
  const Problem* problem_;
  Sampler density_;
  Sampler speed_;
  Sampler shear_speed_;
};

/// As kernels/equations.hpp defines them.
Nodal inverse_masses(Equation equation, std::span<const Material> materials,
                     const Nodal& jacobians);

/// Y for each unit of area: along the normal, and across it.
using Admittance = std::array<double, 2>;
Admittance admittance(Equation equation, const Material& material);

/// Appends the couplings of a face node to `couplings`.
void couple(Equation equation, const double* outward_normal, const Admittance& own,
            const Admittance& other, std::vector<double>& couplings);

/// Calls `task(n, tool)` for 0 <= n < count in parallel, with a `Tool(problem)` for each thread.
/// The error with the lowest n is thrown afterwards.
template <class Tool, class Task>
void for_each_with(const Problem& problem, Index count, Task task) {
  const Index shares = std::min<Index>(count, thread_count());
  std::vector<std::exception_ptr> errors(shares);
  parallel_tasks("elements", shares, [&](Index share) {
    try {
      const Tool tool(problem);
      for (Index n = part_begin(count, shares, share); n < part_begin(count, shares, share + 1);
           ++n)
        task(n, tool);
    } catch (...) {
      errors[share] = std::current_exception();
    }
  });
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace ridgepoint::dg
