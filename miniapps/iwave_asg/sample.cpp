#include "miniapps/iwave_asg/sample.hpp"

#include "common/base/hash.hpp"
#include "miniapps/iwave_asg/setup/prepare.hpp"
#include "miniapps/iwave_asg/setup/tiles.hpp"
#include "miniapps/iwave_asg/verify.hpp"

namespace ridgepoint::iwave {
namespace {

/// On each rank, with the layers: several vectors and a remainder, and several tiles.
constexpr Index3 sample_points{83, 29, 31};
constexpr Index thickest_sample_layer = 6;
constexpr double sample_velocity = 2000;
constexpr double sample_density = 1500;
constexpr double sample_contrast = 0.2;

Problem sample_of(const Problem& problem, Index steps) {
  const Config& real = problem.config;
  Problem sample{
      .comm = problem.comm,
      .config = {.equation = real.equation,
                 .grid = {.spacing = {10, 12, 9},
                          .pml_points = std::min(real.grid.pml_points, thickest_sample_layer),
                          .free_surface = real.grid.free_surface,
                          .dimensions = real.grid.dimensions},
                 .sponge = real.sponge,
                 .radius = real.radius,
                 .double_precision = real.double_precision,
                 .initial_noise = true,
                 .parallel = real.parallel},
      .decomposition = problem.decomposition,
      .bounds = problem.bounds,
      .time = {.dt = 1e-3, .steps = steps, .sample_interval = 1e-3, .samples = steps + 1},
      .attenuation = problem.attenuation};
  sample.bounds.velocity = {sample_velocity, (1 + sample_contrast) * sample_velocity};
  Config& config = sample.config;
  sample.decomposition.end_relief = {};
  const Index3 layers = config.grid.padded_points();
  for (int axis = 0; axis < 3; ++axis) {
    sample.decomposition.points[axis] =
        config.grid.has_axis(axis) ? sample_points[axis] * problem.decomposition.parts[axis] : 1;
    config.grid.points[axis] = sample.decomposition.points[axis] - layers[axis];
  }
  // A kernel has to report its blocks for these to work. The source is about as strong as the
  // noise.
  config.wavelets = {Wavelet::ricker(20, 0)};
  config.sources = {{.position = {333, 101, 77}, .amplitude = 2e-4}};
  if (real.equation.elastic)
    config.sources.push_back({.position = {210, 55, 60}, .force = Point{40, 50, 60}});
  config.receivers.points.listed = {{340, 96, 81}, {0, 0, 30}};
  config.receivers.components = {Component::vz, Component::pressure};
  return sample;
}

/// It has a sea floor, which slopes, only if the real one has.
ModelBlock random_model(const Problem& sample) {
  const Grid& grid = sample.config.grid;
  ModelBlock block{grid, model_nodes(grid, sample.subdomain(), model_margin(sample.config))};
  for_each_point(block.nodes, [&](const Index3& node) {
    const Index place = box_of(grid.points).offset(node);
    block.velocity.push_back(sample_velocity * (1 + sample_contrast * uniform_noise(1, place)));
    block.density.push_back(sample_density * (1 + sample_contrast * uniform_noise(2, place)));
    const EquationKind& kind = sample.config.equation;
    const auto loss = [&](int key) {
      return static_cast<float>(0.02 + 0.01 * uniform_noise(key, place));
    };
    if (kind.lossy) block.loss.push_back(loss(3));
    if (!kind.elastic) return;
    const double below_floor =
        static_cast<double>(node[2]) - 7 - 0.1 * static_cast<double>((node[0] + node[1]) % 40);
    const double share = sample.bounds.has_sea_floor() ? std::clamp(below_floor, 0.0, 1.0) : 1;
    block.solid_share.push_back(static_cast<float>(share));
    block.rigidity.push_back(share > 0.5 ? (0.25 + 0.1 * uniform_noise(4, place)) *
                                               block.p_modulus(std::ssize(block.density) - 1)
                                         : 0);
    if (kind.lossy) block.shear_loss.push_back(loss(5));
  });
  return block;
}

}  // namespace

template <class Real>
Check check_sample(const Problem& problem, const Variant& variant, const Tiles& tiles) {
  // A whole sweep and a part of one.
  Problem sample = sample_of(problem, tiles.steps + 1);
  const ModelBlock model = random_model(sample);
  sample.vertical = make_vertical_scheme(sample, model);
  const Material<Real> material = make_material<Real>(sample, model);
  const auto solved = [&](const Variant& kernels, const Tiles& sizes) {
    auto solver = std::make_unique<Solver<Real>>(sample, material, kernels, sizes);
    while (solver->step() < sample.time.steps) solver->advance(sample.time.steps);
    return solver;
  };
  const Variant& reference = find_variant("reference");
  const Tiles small{std::min<Index>(tiles.rows, 12), std::min<Index>(tiles.planes, 12),
                    tiles.steps};
  return compare(sample, *solved(variant, small),
                 *solved(reference, choose_tiles(sample, reference)));
}

template Check check_sample<float>(const Problem&, const Variant&, const Tiles&);
template Check check_sample<double>(const Problem&, const Variant&, const Tiles&);

}  // namespace ridgepoint::iwave
