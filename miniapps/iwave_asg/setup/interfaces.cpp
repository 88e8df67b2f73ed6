#include "miniapps/iwave_asg/setup/interfaces.hpp"

#include <cmath>

#include "miniapps/iwave_asg/setup/cell_moments.hpp"
#include "miniapps/iwave_asg/setup/closure.hpp"

namespace ridgepoint::iwave {
namespace {

// In trials, beds whose shear velocities differ by a factor of 2.5 were stable without a sponge,
// and some with a factor of 3.8 were not. If the slower bed was nearly a fluid, 2.5 was too much.
constexpr double guiding_contrast = 2.6;
constexpr double guiding_contrast_of_mud = 1.8;
constexpr double mud_from = 3.5;      // vp / vs
constexpr Index contrast_within = 8;  // nodes

/// Whether a strong guide lies along the face of the model that is across `axis`, at this node.
bool is_guide(const ModelBlock& block, const Index3& node, int axis) {
  const Index n = block.nodes.offset(node);
  if (!block.is_solid(n)) return false;
  if (axis != 2 && !block.is_solid(offset_along(block.nodes, node, 2, 1)))
    return true;  // a floating plate
  const Medium own = block.medium(n);
  for (const int along : {(axis + 1) % 3, (axis + 2) % 3}) {
    for (Index step = 1; step <= contrast_within; ++step) {
      const Medium other = block.medium(offset_along(block.nodes, node, along, step));
      const auto [slow, fast] = std::ranges::minmax({own, other}, {}, &Medium::shear_velocity);
      const bool is_mud = slow.velocity > mud_from * slow.shear_velocity;
      if (slow.shear_velocity > 0 && fast.shear_velocity / slow.shear_velocity >
                                         (is_mud ? guiding_contrast_of_mud : guiding_contrast))
        return true;
    }
  }
  return false;
}

void include_guides(const ModelBlock& block, const Box& own, ModelBounds& bounds) {
  const Grid& grid = block.grid;
  for (int axis = 0; axis < 3; ++axis) {
    for (const Index end : {Index{0}, grid.points[axis] - 1}) {
      if (!grid.has_axis(axis) || (axis == 2 && end == 0 && grid.free_surface)) continue;
      for_each_point(own.clipped(axis, end, end + 1), [&](const Index3& node) {
        bounds.has_guide[axis] = bounds.has_guide[axis] || is_guide(block, node, axis);
      });
    }
  }
}

}  // namespace

double surface_wave_speed(const Medium& solid, const std::optional<Medium>& fluid) {
  const auto decay = [](double speed, double of_body_wave) {
    return std::sqrt(1 - speed * speed / (of_body_wave * of_body_wave));
  };
  double low = 0;
  double high = std::min(solid.shear_velocity, fluid ? fluid->velocity : INFINITY);
  for (int halving = 0; halving < 14; ++halving) {
    const double c = (low + high) / 2;
    const double x = std::pow(c / solid.shear_velocity, 2);
    const double load =
        fluid ? fluid->density / solid.density * x * x / decay(c, fluid->velocity) : 0;
    const double secular =
        (2 - x) * (2 - x) + decay(c, solid.velocity) * (load - 4 * decay(c, solid.shear_velocity));
    (secular < 0 ? low : high) = c;
  }
  return high;
}

void include_interfaces(const ModelBlock& block, const Box& own,
                        const std::function<double(Index)>& stiffening, ModelBounds& bounds) {
  include_guides(block, own, bounds);
  const bool has_fluid = std::ranges::count(block.rigidity, 0) > 0;
  const auto include_wave = [&](Index solid, const std::optional<Medium>& fluid) {
    bounds.surface_wave =
        std::min(bounds.surface_wave, surface_wave_speed(block.medium(solid), fluid));
  };
  for_each_point(has_fluid ? own : own.clipped(2, 0, 1), [&](const Index3& node) {
    const Index n = block.nodes.offset(node);
    const bool is_solid = block.is_solid(n);
    if (is_solid && node[2] == 0 && block.grid.free_surface) {
      bounds.has_solid_top = true;
      include_wave(n, std::nullopt);
    }
    for (int axis = 0; axis < 3; ++axis) {
      const Index before = offset_along(block.nodes, node, axis, -1);
      if (block.is_solid(before) == is_solid) continue;
      ++bounds.shore_faces[axis];
      if (axis == 2 && !is_solid) bounds.has_ceiling = true;
      if (axis == 2 && is_solid && node[2] == 1 && block.grid.free_surface) bounds.has_film = true;
      include_wave(is_solid ? n : before, block.medium(is_solid ? before : n));
      for (Index step = -longest_closure; step < longest_closure && axis == 2 && is_solid; ++step) {
        const Index near = offset_along(block.nodes, node, 2, step);
        bounds.fastest_at_floor =
            std::max(bounds.fastest_at_floor, block.velocity[near] * std::sqrt(stiffening(near)));
      }
    }
  });
}

}  // namespace ridgepoint::iwave
