#include "miniapps/dg_octree/setup/layers.hpp"

#include "miniapps/dg_octree/forest/vector.hpp"

namespace ridgepoint::dg {
namespace {

/// What a layer would return of a wave that meets it head on, but for the mesh. At the angle a from
/// the normal it returns this to the power cos a.
constexpr double head_on_echo = 1e-6;

/// A plate, or a bed with a much slower shear speed than its neighbours, guides waves whose crests
/// and energy travel in opposite ways. A plain layer amplifies those. The `line` has the shear
/// speeds across the brick, whose two ends are `closed` if they reflect.
bool guides_backward_waves(std::span<const double> line, std::array<bool, 2> closed) {
  constexpr double strong_contrast = 2.5;
  double least = INFINITY;
  bool is_bounded = closed[0];  // the present run of solid, at its start
  for (std::size_t n = 0; n < line.size(); ++n) {
    if (line[n] > 0) least = std::min(least, line[n]);
    if (line[n] > 0 && is_bounded && (n + 1 < line.size() ? line[n + 1] == 0 : closed[1]))
      return true;
    is_bounded = is_bounded || line[n] == 0;
  }
  return std::ranges::max(line) > strong_contrast * least;
}

/// It looks along each edge of the brick that lies at a layer.
bool needs_multiaxial_layers(const Config& config, const Layers& layers,
                             std::span<const MaterialSample> samples) {
  const auto is_closed = [&](int side) {
    return !layers.sides[side] && !config.mesh.periodic[side / 2];
  };
  for (int edge = 0; edge < 12; ++edge) {
    const int axis = edge / 4;
    const int one = 2 * ((axis + 1) % 3) + edge % 2;
    const int other = 2 * ((axis + 2) % 3) + edge / 2 % 2;
    if (!layers.sides[one] && !layers.sides[other]) continue;
    std::vector<double> line;
    for (const MaterialSample& sample : samples) {
      if (sample.is_on(one) && sample.is_on(other)) line.push_back(sample.material.shear_speed);
    }
    if (guides_backward_waves(line, {is_closed(2 * axis), is_closed(2 * axis + 1)})) return true;
  }
  return false;
}

/// Waves well below the shift pass through a layer undamped. In a solid, the scheme has nearly
/// static modes that grow if the stretch turns a derivative by more than about 50 degrees. A shift
/// with this share of the damping rate keeps it from that, at every degree.
FrequencyShift frequency_shift(const Config& config, double speed, bool has_solid) {
  constexpr double share_in_a_solid = 0.16;
  const double least = config.sources.empty() ? speed / std::ranges::max(config.mesh.size) / 2
                                              : config.peak_frequencies().first;
  return has_solid ? FrequencyShift{least / 4, share_in_a_solid} : FrequencyShift{least, 0};
}

/// That share also limits how fast a long wave can die away. So on a mesh that is finer than the
/// waves need, a layer in a solid has to be thicker.
int elements_across(const Config& config, const Brick& brick, const Layers& layers,
                    const Absorption& absorption) {
  constexpr double wavelengths = 0.25;
  const double least =
      std::ceil(static_cast<double>(config.pml.points.value_or(8)) / config.degree);
  if (config.pml.points || config.sources.empty() || absorption.shift.share == 0)
    return static_cast<int>(least);
  double thinnest = INFINITY;
  for (int side = 0; side < 6; ++side) {
    const double logical = side % 2 * static_cast<double>(brick.trees[side / 2]);
    if (layers.sides[side])
      thinnest = std::min(thinnest, std::ldexp(brick.scale(side / 2, logical), -layers.level));
  }
  const double wavelength = absorption.speed / config.peak_frequencies().first;
  return static_cast<int>(
      std::clamp(std::round(wavelengths * wavelength / thinnest), least, 3 * least));
}

}  // namespace

void add_layers(Problem& problem, std::span<const MaterialSample> samples, Brick& brick) {
  const Config& config = problem.config;
  Layers layers;
  for (int side = 0; side < 6; ++side) {
    Point centre = 0.5 * config.mesh.size;
    centre[side / 2] *= 2 * (side % 2);
    const auto patch = std::ranges::find_if(config.patches, [&](const BoundaryPatch& each) {
      return each.where && Sampler(*each.where)(centre) != 0;
    });
    problem.side_kinds[side] = patch == config.patches.end() ? config.boundary : patch->kind;
    layers.sides[side] =
        problem.side_kinds[side] == Boundary::pml && !config.mesh.periodic[side / 2];
  }
  if (!layers.any()) return;
  std::vector<MaterialSample> at_layers;
  std::ranges::copy_if(samples, std::back_inserter(at_layers), [&](const MaterialSample& sample) {
    return std::ranges::any_of(std::array{0, 1, 2, 3, 4, 5},
                               [&](int side) { return layers.sides[side] && sample.is_on(side); });
  });
  double speed = 0;
  bool has_solid = false;
  for (const MaterialSample& sample : at_layers) {
    speed = std::max(speed, sample.material.speed);
    has_solid = has_solid || sample.material.shear_speed > 0;
  }
  const double multiaxial = needs_multiaxial_layers(config, layers, at_layers) ? 0.05 : 0;
  problem.absorption = {speed, frequency_shift(config, speed, has_solid),
                        config.pml.multiaxial.value_or(multiaxial)};
  layers.level = coarsest_level(at_layers, brick);
  layers.elements = elements_across(config, brick, layers, problem.absorption);
  brick.layers = layers;
}

/// They grow as the square of the depth.
std::array<Nodal, 3> damping_rates(const Problem& problem, const Octant& element) {
  std::array<Nodal, 3> rates;
  const unsigned axes = damped_axes(problem, element.tree);
  const std::optional<Brick>& layered = problem.trees.brick();
  if (axes == 0 || !layered) return rates;
  const Brick& brick = *layered;
  const LogicalBox box = problem.trees.logical(element);
  for (Index node = 0; node < problem.basis.nodes(); ++node) {
    Point own;
    for (int axis = 0; axis < 3; ++axis) {
      const double logical = box.low[axis] + box.width * (problem.basis.node(node)[axis] + 1) / 2;
      const double thickness = brick.layers.thickness() * brick.scale(axis, logical);
      own[axis] = -1.5 * std::log(head_on_echo) * problem.absorption.speed / thickness *
                  std::pow(brick.depth(axis, logical), 2);
    }
    for (int axis = 0; axis < 3; ++axis) {
      const double others = own[(axis + 1) % 3] + own[(axis + 2) % 3];
      if ((axes >> axis & 1U) != 0)
        rates[axis].values.push_back(own[axis] + problem.absorption.multiaxial * others);
    }
  }
  return rates;
}

}  // namespace ridgepoint::dg
