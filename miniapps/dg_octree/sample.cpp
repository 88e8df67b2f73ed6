#include "miniapps/dg_octree/sample.hpp"

#include "common/base/largest.hpp"
#include "miniapps/dg_octree/simulation.hpp"

namespace ridgepoint::dg {
namespace {

/// Cartesian elements of one material; and turned and distorted ones, in which the material varies.
constexpr std::array sample_meshes{
    "{forest: brick, trees: [3, 1, 1], periodic: [false, true, false]}", "{forest: rotcubes}"};

Problem sample_of(const Config& real, int number) {
  std::vector<std::string> settings{fmt::format("mesh={}", sample_meshes[number]),
                                    "mesh.refine.level.formula='x < 0.9 && y < 0.9 && z < 0.9 && x "
                                    "> 0 && y > 0 && z > 0 ? 1 : 0'",
                                    fmt::format("degree={}", real.degree),
                                    "equation=" + name_of(real.equation)};
  if (number == 0 && real.boundary == Boundary::pml)
    settings.emplace_back("pml.points=2");
  else
    settings.emplace_back("boundary=absorbing");
  if (number == 1 && real.equation == Equation::elastic) {
    settings.emplace_back("material.shear_speed.formula='z < 1 ? 0.5 : 0'");
    settings.emplace_back("mesh.interfaces=ignore");
  }
  if (number == 1 && real.equation != Equation::advection)
    settings.emplace_back("material.density.formula=2 + sin(x + 2 * y + 3 * z)");
  if (number == 1 && real.flow.rotates()) settings.emplace_back("flow.rotation=[0.3, -0.5, 1]");
  int phase = 0;
  for (const std::string& name : unknown_names(real.equation)) {
    ++phase;
    settings.push_back(
        fmt::format("initial.{0}.formula=sin({1} + 5 * x - {1} * y + 7 * z)", name, phase));
  }
  const Config config =
      read_config(deck::load("time: {steps: 1}", "the sample", settings, deck_keys()));
  return make_problem(Comm::self(), config);
}

}  // namespace

Check check_sample(const Problem& problem, const Variant& variant) {
  double most = 0;
  for (int number = 0; number < std::ssize(sample_meshes); ++number) {
    const Problem sample = sample_of(problem.config, number);
    Simulation found(sample, variant);
    Simulation expected(sample, find_variant("reference"));
    found.advance();
    expected.advance();
    most = max_abs(most, difference(found.solver(), expected.solver(), expected.budget().initial));
  }
  return {.value = problem.comm.max(most), .limit = 1e-13};
}

}  // namespace ridgepoint::dg
