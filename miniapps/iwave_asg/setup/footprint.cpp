#include "miniapps/iwave_asg/setup/footprint.hpp"

#include "miniapps/iwave_asg/kernels/ghost_zone.hpp"
#include "miniapps/iwave_asg/setup/layers.hpp"
#include "miniapps/iwave_asg/setup/model.hpp"
#include "miniapps/iwave_asg/setup/stability.hpp"

namespace ridgepoint::iwave {
namespace {

constexpr double most_values_buffered = 5e6;  // by a snapshot or a checkpoint
constexpr int arrays_in_a_wavefield = 6;

double size_of(const Box& box) { return static_cast<double>(box.size()); }

}  // namespace

Layout array_layout(const Config& config, const Decomposition& decomposition, int rank) {
  const int bytes = config.double_precision ? 8 : 4;
  const Index3 points = decomposition.box(rank).extents();
  Index3 halo{config.radius, config.radius, config.radius};
  if (decomposition.parts[0] == 1) return make_layout(points, halo, bytes, RowHalos::shared);
  halo[0] = ghost_halo_in_x(config.radius, simd::native_bytes / bytes);
  return make_layout(points, halo, bytes);
}

Footprint footprint(const Config& config, const Decomposition& decomposition, int rank) {
  const Box box = decomposition.box(rank);
  const int bytes = config.double_precision ? 8 : 4;
  const Layout layout = array_layout(config, decomposition, rank);
  const double array = static_cast<double>(layout.size) * bytes;

  Footprint memory{.fields = arrays_in_a_wavefield * size_of(box) * bytes};
  memory.halos = arrays_in_a_wavefield * array - memory.fields;
  for (int axis = 0; axis < 3; ++axis) {
    // Each face has two buffers for pressure and two for velocity.
    const auto faces = static_cast<double>(std::min<Index>(decomposition.parts[axis] - 1, 2));
    memory.halos += 4 * faces * size_of(box.with(axis, 0, config.radius)) * bytes;
    const LayerSlots slots = layer_slots(config.grid, box, axis, bytes);
    memory.layers += 2 * static_cast<double>(memory_layout(slots, box, axis, bytes).size) * bytes;
  }
  // The model is dropped before the four arrays of the wavefield are touched.
  const Box nodes = model_nodes(config.grid, box, stability_margin(config.radius));
  memory.scratch = std::max(2 * size_of(nodes) * sizeof(double) - 4 * array,
                            std::min(size_of(box), most_values_buffered) * bytes);
  return memory;
}

}  // namespace ridgepoint::iwave
