#include "miniapps/pic_deposit/solver/layers.hpp"

#include "common/parallel/loops.hpp"

namespace ridgepoint::pic {
namespace {

/// alpha dt. Its wavelength is 20 times the box, and it falls to zero with depth, so that the
/// layer still absorbs the longest waves.
double layer_shift(const Config& config, double depth) {
  double longest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (config.cells[axis] > 1) longest = std::max(longest, config.size[axis]);
  }
  return 0.3 * light_speed * config.dt / longest * std::pow(1 - depth / margin_cells, 4);
}

/// Of a point `offset` cells beyond a stored node; 0 inside the box. A layer starts half a cell
/// outside it, so that the divergence at the faces' nodes is not stretched.
double depth_at(const Ring& ring, int axis, Index index, double offset) {
  const double place = static_cast<double>(ring.place(axis, index)) + offset;
  const double outside = std::max(-place, place - static_cast<double>(ring.cells[axis]));
  return std::clamp<double>(outside, 0.5, margin_cells) - 0.5;
}

}  // namespace

// With 4 c / h, a wave that meets the layer head on returns with under 1e-7 of its energy. The edge
// of a laser beam only grazes the layers across y and z, whose cells may be longer than its
// wavelength, and so needs a sigma of many times its frequency.
double layer_damping(const Config& config, int axis, double depth) {
  double sigma = 4 * light_speed / config.spacing()[axis];
  for (const Laser& laser : config.lasers) {
    if (axis > 0) sigma = std::max(sigma, 30 * laser.frequency());
  }
  return sigma * config.dt * std::pow(depth / margin_cells, 4);
}

template <class T>
Layers<T>::Layers(const Problem& problem)
    : partition_(problem.partition),
      ring_(problem.config.ring()),
      plain_(box_of(partition_.own.extents()).grown(partition_.lattice.guard)) {
  const Box all = plain_;
  for (int axis = 0; axis < 3; ++axis) {
    if (ring_.margin[axis] == 0) continue;
    Axis& layer = axes_[axis];
    std::vector<LayerPlane<T>> settling;
    int slots = 0;
    for (Index i = all.lo[axis]; i < all.hi[axis]; ++i) {
      const Index index = partition_.own.lo[axis] + i;
      std::array<Damping<T>, 2> moving;
      std::array<Damping<T>, 2> steady;
      auto& inverse = layer.inverse_stretch.emplace_back();
      for (const int half : {0, 1}) {
        const double depth = depth_at(ring_, axis, index, 0.5 * half);
        const double sigma = layer_damping(problem.config, axis, depth);
        const double rate = sigma + layer_shift(problem.config, depth);
        moving[half] = {T(1 / (1 + rate)), T(-sigma / (1 + rate))};  // backward Euler
        steady[half] = {0, T(-sigma / rate)};
        inverse[half] = 1 - sigma / rate;
      }
      const int slot = depth_at(ring_, axis, index, 0) > 0 ? slots++ : -1;
      const double sigma = layer_damping(problem.config, axis, depth_at(ring_, axis, index, 0));
      layer.planes.push_back({slot, moving[0], moving[1], T(sigma), T(inverse[0])});
      settling.push_back({slot, steady[0], steady[1]});
    }
    layer.stepping = copy_to_device("layers", layer.planes);
    layer.settling = copy_to_device("layers", settling);
    layer.nodes = all.with(axis, 0, slots);
    layer.memories = Mirrored<T>(zeroed_view<T>("memories", 4 * layer.nodes.size()));
    const Index first = ring_.margin[axis] - partition_.own.lo[axis];
    plain_ = plain_.clipped(axis, first, first + ring_.cells[axis]);
  }
}

template <class T>
LayerAxis<T> Layers<T>::view_of(int axis, const DeviceView<LayerPlane<T>>& planes) const {
  const Box& nodes = axes_[axis].nodes;
  if (nodes.empty()) return {};
  T* const first = axes_[axis].memories.device.data() + 2 * nodes.offset({0, 0, 0});
  return {planes.data() + partition_.lattice.guard,
          first,
          first + 2 * nodes.size(),
          {2, 2 * nodes.extent(0), 2 * nodes.extent(0) * nodes.extent(1)}};
}

template <class T>
void Layers<T>::describe(MaxwellStep<T>& step, const Ring& ring) const {
  const Box& own = partition_.own;
  step.plain = plain_;
  step.live = box_of(own.extents());
  for (int axis = ring.is_moving ? 1 : 0; axis < 3; ++axis) {
    step.layers[axis] = view_of(axis, axes_[axis].stepping);
    if (ring.margin[axis] > 0 && own.lo[axis] == 0) step.live.lo[axis] = 1;
  }
  if (!ring.is_moving) return;
  step.plain = plain_.with(0, -partition_.lattice.guard, own.extent(0) + partition_.lattice.guard);
  for (const Index plane : {0, 1}) {
    const Index i = ring.index(0, plane - ring.margin[0]) - own.lo[0];
    step.held[plane] = {i, i + 1};
  }
  std::ranges::sort(step.held);
}

template <class T>
void Layers<T>::describe_settling(MaxwellStep<T>& step) const {
  describe(step, ring_);
  for (int axis = 0; axis < 3; ++axis) step.layers[axis] = view_of(axis, axes_[axis].settling);
  step.only_memories = true;
}

// A flow joins the term of the curl whose memory already divides by s. In an edge of the box it is
// to be divided by two stretches, of which the weaker is taken at omega = 0. That still leaves the
// right charge behind in the end.
template <class T>
void Layers<T>::stretch_flows(const MaxwellStep<T>& step) const {
  const Vector<LayerAxis<T>> layers = step.layers;
  const Grid<T> sources = step.sources;
  const Point crossing = step.crossing;
  const auto stretch = KOKKOS_LAMBDA(const Index3& at) {
    T* const flows = sources[at];
    for (int c = 0; c < 3; ++c) {
      if (flows[c] == 0) continue;
      int strong = (c + 1) % 3;
      int weak = (c + 2) % 3;
      const auto plane = [&](int axis) {
        return layers[axis].planes == nullptr ? LayerPlane<T>{} : layers[axis].planes[at[axis]];
      };
      if (plane(weak).sigma > plane(strong).sigma) std::swap(strong, weak);
      const LayerAxis<T>& layer = layers[strong];
      if (plane(strong).slot < 0) continue;
      flows[c] *= plane(weak).static_share;
      Index3 node = at;
      node[strong] = plane(strong).slot;
      layer.electric[node[0] * layer.pitch[0] + node[1] * layer.pitch[1] +
                     node[2] * layer.pitch[2] + (c > strong ? c - 1 : c)] +=
          plane(strong).sigma * T(crossing[c]) * flows[c];
    }
  };
  const Box own = box_of(partition_.own.extents());
  for_each_shell_box(own, intersect(own, step.plain),
                     [&](const Box& rim) { parallel_box("stretch_flows", rim, stretch); });
}

template <class T>
double Layers<T>::inverse_stretch(int axis, const Index3& at, int half) const {
  const auto& planes = axes_[axis].inverse_stretch;
  return planes.empty() ? 1 : planes[at[axis] + partition_.lattice.guard][half];
}

// A static field is the gradient of a potential, and only its component across a layer changes.
template <class T>
void Layers<T>::stretch(const Grid<T>& fields) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (axes_[axis].nodes.empty()) continue;
    for_each_point(box_of(partition_.own.extents()), [&](const Index3& at) {
      fields[at][axis] = T(fields[at][axis] * inverse_stretch(axis, at, 1));
      fields[at][3 + axis] = T(fields[at][3 + axis] * inverse_stretch(axis, at, 0));
    });
  }
}

// A settled memory stands for a term that has always had its present value, and so for a field that
// has always been growing. To take that past away, it gains s - 1 times the field's change.
template <class T>
void Layers<T>::settle_changes(const Grid<T>& fields, const Box& nodes,
                               const Point& courant) const {
  const auto change = [&](const Index3& at, int c, int magnetic) {
    const auto term = [&](int along, int of) {
      Index3 other = at;
      other[along] += magnetic == 1 ? 1 : -1;
      const int source = magnetic == 1 ? of : 3 + of;
      return (magnetic == 1 ? 0.5 : 1) * courant[along] * inverse_stretch(along, at, magnetic) *
             (fields[at][source] - fields[other][source]);
    };
    return term((c + 1) % 3, (c + 2) % 3) - term((c + 2) % 3, (c + 1) % 3);
  };
  // The fields jump at the ring's seam, so the nodes on both sides of it are left out.
  Box smooth = box_of(ring_.cells);
  for (int axis = 0; axis < 3; ++axis) {
    const Index depth = std::max<Index>(ring_.margin[axis] - 1, 0);
    smooth = smooth.with(axis, -depth, ring_.cells[axis] + depth);
  }
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& layer = axes_[axis];
    if (layer.nodes.empty()) continue;
    layer.memories.to_host();
    for_each_point(nodes, [&](const Index3& at) {
      if (!smooth.contains(ring_.place(plus(at, partition_.own.lo)))) return;
      Index3 node = at;
      node[axis] = layer.planes[at[axis] + partition_.lattice.guard].slot;
      for (int n = 0; n < 4 && node[axis] >= 0; ++n) {
        const int magnetic = n / 2;
        const int c = n % 2 < axis ? n % 2 : n % 2 + 1;
        layer.memories.host(2 * (magnetic * layer.nodes.size() + layer.nodes.offset(node)) +
                            n % 2) +=
            T((1 / inverse_stretch(axis, at, magnetic) - 1) * change(at, c, magnetic));
      }
    });
    layer.memories.to_device();
  }
}

template <class T>
void Layers<T>::forget(Index plane) const {
  for (const int axis : {1, 2}) {
    const Box nodes = axes_[axis].nodes;
    T* const memories = axes_[axis].memories.device.data();
    parallel_box(
        "forget", nodes.with(0, plane, plane + 1), KOKKOS_LAMBDA(const Index3& at) {
          for (int n = 0; n < 4; ++n)
            memories[2 * (n / 2 * nodes.size() + nodes.offset(at)) + n % 2] = 0;
        });
  }
}

template <class T>
void Layers<T>::copy_memories(int axis, const Grid<T>& grid, bool to_grid) const {
  const Axis& layer = axes_[axis];
  if (layer.nodes.empty()) return;
  const Index guard = partition_.lattice.guard;
  layer.memories.to_host();
  for_each_point(box_of(partition_.own.extents()).grown(guard), [&](const Index3& at) {
    Index3 node = at;
    node[axis] = layer.planes[at[axis] + guard].slot;
    for (int n = 0; n < 4 && node[axis] >= 0; ++n) {
      T& memory =
          layer.memories.host(2 * (n / 2 * layer.nodes.size() + layer.nodes.offset(node)) + n % 2);
      (to_grid ? grid[at][n] : memory) = to_grid ? memory : grid[at][n];
    }
  });
  layer.memories.to_device();
}

template class Layers<float>;
template class Layers<double>;

}  // namespace ridgepoint::pic
