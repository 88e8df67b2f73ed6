#include "miniapps/iwave_asg/setup/footprint.hpp"

#include "miniapps/iwave_asg/kernels/ghost_zone.hpp"
#include "miniapps/iwave_asg/setup/layers.hpp"
#include "miniapps/iwave_asg/setup/model.hpp"
#include "miniapps/iwave_asg/setup/stability.hpp"

namespace ridgepoint::iwave {
namespace {

constexpr double most_values_buffered = 5e6;  // by a snapshot or a checkpoint
constexpr int usual_mechanisms = 3;

double size_of(const Box& box) { return static_cast<double>(box.size()); }

}  // namespace

int material_arrays(const Problem& problem) {
  const EquationKind& kind = problem.config.equation;
  const int moduli = kind.elastic ? 2 : 1;
  return 1 + moduli * (kind.lossy ? 2 : 1) + (problem.bounds.has_sea_floor() ? 2 : 0);
}

int changing_arrays(const Problem& problem) {
  const Equation equation(problem.config.equation);
  const auto fitted = static_cast<int>(problem.attenuation.mechanisms.size());
  const int mechanisms = equation.kind.lossy && fitted == 0 ? usual_mechanisms : fitted;
  return equation.field_count() + mechanisms * equation.field_count(Half::pressure);
}

Layout array_layout(const Config& config, const Decomposition& decomposition, int rank) {
  const int bytes = config.double_precision ? 8 : 4;
  const Index3 points = decomposition.box(rank).extents();
  Index3 halo{config.radius, config.grid.has_axis(1) ? config.radius : 0, config.radius};
  if (!config.equation.has_ladder()) ++halo[2];  // a last single plane is read as one of a pair
  if (decomposition.parts[0] == 1) return make_layout(points, halo, bytes, RowHalos::shared);
  if (config.equation.has_ladder())
    halo[0] = ghost_halo_in_x(config.radius, simd::native_bytes / bytes);
  return make_layout(points, halo, bytes);
}

Footprint footprint(const Problem& problem, int rank) {
  const Config& config = problem.config;
  const Decomposition& decomposition = problem.decomposition;
  const Equation equation(config.equation);
  const int arrays = material_arrays(problem) + changing_arrays(problem);
  const Box box = decomposition.box(rank);
  const int bytes = config.double_precision ? 8 : 4;
  const Layout layout = array_layout(config, decomposition, rank);
  const double array = static_cast<double>(layout.size) * bytes;

  Footprint memory{.fields = arrays * size_of(box) * bytes};
  memory.halos = arrays * array - memory.fields;
  for (int axis = 0; axis < 3; ++axis) {
    // Each derivative has two buffers at each face, and one memory variable.
    const int derivatives = equation.derivatives_along(axis);
    const auto faces = static_cast<double>(std::min<Index>(decomposition.parts[axis] - 1, 2));
    memory.halos += 2 * derivatives * faces * size_of(box.with(axis, 0, config.radius)) * bytes;
    const LayerSlots slots = layer_slots(config.grid, box, axis, bytes);
    memory.layers +=
        derivatives * static_cast<double>(memory_layout(slots, box, axis, bytes).size) * bytes;
  }
  // The model is dropped before the changing arrays are touched.
  const Box nodes = model_nodes(config.grid, box, model_margin(config));
  const int node_bytes = 16 + (config.equation.elastic ? 12 : 0) + (config.equation.lossy ? 32 : 0);
  memory.scratch = std::max(node_bytes * size_of(nodes) - changing_arrays(problem) * array,
                            std::min(size_of(box), most_values_buffered) * bytes);
  return memory;
}

}  // namespace ridgepoint::iwave
