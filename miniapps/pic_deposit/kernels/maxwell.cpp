// The fields are too large for the caches, so a step costs what its sweeps over them do. On a CPU,
// its three parts are therefore one sweep, in which each follows close behind the one before.
#include "miniapps/pic_deposit/kernels/maxwell.hpp"

#include "common/parallel/loops.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/pic_deposit/kernels/quad.hpp"

namespace ridgepoint::pic {
namespace {

/// Of the rows that a sweep goes back to, so that those stay in L2.
constexpr Index strip_bytes = Index{128} << 10U;

/// A sweep has more streams than the processor follows, so it asks for each so many nodes ahead.
constexpr Index nodes_ahead = 32;

KOKKOS_FORCEINLINE_FUNCTION void ask_for([[maybe_unused]] const void* address) {
#ifndef RIDGEPOINT_GPU
  __builtin_prefetch(address);
#endif
}

/// The terms of a curl that the differences along each axis give.
template <class T>
struct Curl {
  Quad<T> x, y, z;

  KOKKOS_FORCEINLINE_FUNCTION Curl(const Point& courant, double factor)
      : x(T(factor * courant[0]) * Quad<T>::of(0, -1, 1)),
        y(T(factor * courant[1]) * Quad<T>::of(1, 0, -1)),
        z(T(factor * courant[2]) * Quad<T>::of(-1, 1, 0)) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Quad<T> along_x(const Quad<T>& difference) const {
    return x * difference.template shuffled<0, 2, 1, 0>();
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Quad<T> along_y(const Quad<T>& difference) const {
    return y * difference.template shuffled<2, 1, 0, 0>();
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Quad<T> along_z(const Quad<T>& difference) const {
    return z * difference.template shuffled<1, 0, 2, 0>();
  }
};

/// The memories of the nodes of a row, for the layers across one axis.
template <class T, int axis, bool magnetic, bool advancing>
class RowMemory {
 public:
  KOKKOS_FORCEINLINE_FUNCTION RowMemory(const LayerAxis<T>& layer, Index3 at)
      : planes_(layer.planes == nullptr ? nullptr : layer.planes + at[axis]) {
    if (planes_ != nullptr && axis > 0) {
      plane_ = *planes_;
      if (plane_.slot < 0) planes_ = nullptr;
    }
    at[axis] = axis == 0 ? 0 : plane_.slot;
    if (planes_ != nullptr) {
      first_ = (magnetic ? layer.magnetic : layer.electric) + at[0] * layer.pitch[0] +
               at[1] * layer.pitch[1] + at[2] * layer.pitch[2];
    }
  }

  /// The term of the row's node n, as the layer changes it.
  KOKKOS_FORCEINLINE_FUNCTION Quad<T> operator()(Index n, const Quad<T>& term) const {
    if (planes_ == nullptr) return term;
    const LayerPlane<T>& plane = axis == 0 ? planes_[n] : plane_;
    if (axis == 0 && plane.slot < 0) return term;
    T* const stored = first_ + 2 * (axis == 0 ? plane.slot : n);
    if (axis > 0) ask_for(stored + 4 * nodes_ahead);
    Quad<T> psi = axis == 0   ? Quad<T>::of(0, stored[0], stored[1])
                  : axis == 1 ? Quad<T>::of(stored[0], 0, stored[1])
                              : Quad<T>::of(stored[0], stored[1], 0);
    if (advancing) {
      const Damping<T>& damping = magnetic ? plane.magnetic : plane.electric;
      psi = damping.decay * psi + damping.gain * term;
      stored[0] = psi.lanes[axis == 0 ? 1 : 0];
      stored[1] = psi.lanes[axis == 2 ? 1 : 2];
    }
    return term + psi;
  }

 private:
  const LayerPlane<T>* planes_;
  LayerPlane<T> plane_;
  T* first_ = nullptr;
};

template <class T, bool layered, bool magnetic, bool advancing>
struct RowMemories {
  RowMemory<T, 0, magnetic, advancing> x;
  RowMemory<T, 1, magnetic, advancing> y;
  RowMemory<T, 2, magnetic, advancing> z;

  KOKKOS_FORCEINLINE_FUNCTION RowMemories(const Vector<LayerAxis<T>>& layers, const Index3& at)
      : x(layered ? layers[0] : LayerAxis<T>{}, at),
        y(layered ? layers[1] : LayerAxis<T>{}, at),
        z(layered ? layers[2] : LayerAxis<T>{}, at) {}
};

/// Half a step of B in `length` nodes from `at`. Each E is loaded once, and carried to the next
/// nodes in registers.
template <bool ndfx, bool layered, bool advancing, class T>
KOKKOS_INLINE_FUNCTION void magnetic_run(const MaxwellStep<T>& step, const Index3& at,
                                         Index length) {
  using Q = Quad<T>;
  const Curl<T> curl(step.courant, -0.5);
  const RowMemories<T, layered, true, advancing> memory(step.layers, at);
  const Index row = step.fields.lattice.row * field_width;
  const Index plane = step.fields.lattice.plane * field_width;
  const T wide = T(ndfx_widening(step.courant[0]) / 4);
  const T share = step.only_memories ? 0 : 1;
  T* node = step.fields[at];
  Q here = Q::load(node);
  Q dy = Q::load(node + row) - here;
  Q dz = Q::load(node + plane) - here;
  Q before = here;
  Q dy_sum = dy;  // of this node and the one before
  Q dz_sum = dz;
  if (ndfx) {
    before = Q::load(node - field_width);
    dy_sum = dy + (Q::load(node - field_width + row) - before);
    dz_sum = dz + (Q::load(node - field_width + plane) - before);
  }
  for (Index n = 0; n < length; ++n, node += field_width) {
    ask_for(node + plane + nodes_ahead * field_width);
    ask_for(node + row + nodes_ahead * field_width);
    const Q next = Q::load(node + field_width);
    const Q next_dy = Q::load(node + field_width + row) - next;
    const Q next_dz = Q::load(node + field_width + plane) - next;
    Q x = next - here;
    Q y = dy;
    Q z = dz;
    if (ndfx) {
      x = x + wide * (T(3) * x - (Q::load(node + 2 * field_width) - before));
      y = T(0.25) * (dy_sum + (next_dy + dy));
      z = T(0.25) * (dz_sum + (next_dz + dz));
      dy_sum = next_dy + dy, dz_sum = next_dz + dz;
    }
    const Q change =
        memory.x(n, curl.along_x(x)) + memory.y(n, curl.along_y(y)) + memory.z(n, curl.along_z(z));
    (Q::load(node + 3) + share * change).store(node + 3);
    before = here, here = next, dy = next_dy, dz = next_dz;
  }
}

/// A whole step of E, for the components whose lanes in `share` are 1. The fourth lane of a store
/// is B_x, unchanged.
template <bool layered, class T>
KOKKOS_INLINE_FUNCTION void electric_run(const MaxwellStep<T>& step, const Index3& at, Index length,
                                         const Quad<T> share) {
  using Q = Quad<T>;
  const Curl<T> curl(step.courant, 1);
  const RowMemories<T, layered, false, true> memory(step.layers, at);
  const Index row = step.fields.lattice.row * field_width;
  const Index plane = step.fields.lattice.plane * field_width;
  const Q crossing = Q::of(T(step.crossing[0]), T(step.crossing[1]), T(step.crossing[2]));
  T* node = step.fields[at];
  const T* flow = step.sources[at];
  Q before = Q::load(node + 3 - field_width);
  for (Index n = 0; n < length; ++n, node += field_width, flow += source_width) {
    ask_for(flow + 2 * nodes_ahead * source_width);
    const Q here = Q::load(node + 3);
    const Q change = memory.x(n, curl.along_x(here - before)) +
                     memory.y(n, curl.along_y(here - Q::load(node + 3 - row))) +
                     memory.z(n, curl.along_z(here - Q::load(node + 3 - plane)));
    (Q::load(node) + share * (change - crossing * Q::load(flow))).store(node);
    before = here;
  }
}

/// Calls `run(at, length, layered)` for the parts of a run that lie in `plain` and outside it.
template <class Run>
KOKKOS_FORCEINLINE_FUNCTION void split_run(const Box& plain, Index3 at, Index length, Run run) {
  const Index end = at[0] + length;
  const bool crosses = plain.contains({plain.lo[0], at[1], at[2]});
  const Index first = crosses ? std::clamp(plain.lo[0], at[0], end) : end;
  const std::array<Index, 3> ends{first, std::clamp(plain.hi[0], first, end), end};
  for (int part = 0; part < 3; at[0] = ends[part++]) {
    if (at[0] < ends[part]) run(at, ends[part] - at[0], part != 1);
  }
}

template <class T, bool advancing>
struct Magnetic {
  MaxwellStep<T> step;

  KOKKOS_FUNCTION void operator()(const Index3& first, Index count) const {
    split_run(step.plain, first, count, [&](const Index3& at, Index length, bool layered) {
      if (step.ndfx && layered) magnetic_run<true, true, advancing>(step, at, length);
      if (step.ndfx && !layered) magnetic_run<true, false, false>(step, at, length);
      if (!step.ndfx && layered) magnetic_run<false, true, advancing>(step, at, length);
      if (!step.ndfx && !layered) magnetic_run<false, false, false>(step, at, length);
    });
  }
};

template <class T>
struct Electric {
  MaxwellStep<T> step;

  KOKKOS_FUNCTION void operator()(Index3 first, Index count) const {
    const Index end = first[0] + count;
    if (first[1] < 0 || first[2] < 0) return;
    first[0] = std::max<Index>(first[0], 0);
    if (first[0] < step.live.lo[0]) advance(first, step.live.lo[0]);
    first[0] = std::max(first[0], step.live.lo[0]);
    for (const auto& held : step.held) {
      advance(first, std::min(end, held[0]));
      first[0] = std::max(first[0], held[1]);
    }
    advance(first, end);
  }

  /// A wall holds the components along it. The one across it lies half a cell inside, and is free.
  KOKKOS_FUNCTION void advance(const Index3& first, Index end) const {
    if (end <= first[0]) return;
    const auto is_free = [&](int a, int b) {
      return T(!step.only_memories && first[a] >= step.live.lo[a] && first[b] >= step.live.lo[b]);
    };
    const Quad<T> share = Quad<T>::of(is_free(1, 2), is_free(0, 2), is_free(0, 1));
    split_run(step.plain, first, end - first[0], [&](const Index3& at, Index length, bool layered) {
      layered ? electric_run<true>(step, at, length, share)
              : electric_run<false>(step, at, length, share);
    });
  }
};

template <class Kernel>
void for_each_run(const char* label, const Box& box, const Kernel& kernel) {
  const Runs runs{box};
  parallel_range(
      label, runs.count(), KOKKOS_LAMBDA(Index run) { kernel(runs.first(run), runs.length()); });
}

/// Calls `row(first node)` in an order that keeps a row's neighbours in the cache. A row comes
/// after those that lie below it in y or z.
template <class T, class Row>
void sweep(const Box& box, Row row) {
  if (box.empty()) return;
  const Index strip = std::max<Index>(strip_bytes / (box.extent(0) * field_width * sizeof(T)), 6);
  for (Index j = box.lo[1]; j < box.hi[1]; j += strip)
    for_each_point(box.clipped(1, j, j + strip).with(0, box.lo[0], box.lo[0] + 1), row);
}

/// A box in slabs across y or z, one for each thread.
struct Slabs {
  Box box;
  int axis = box.extent(2) >= box.extent(1) || box.extent(2) >= Index{4} * thread_count() ? 2 : 1;
  Index count = std::min<Index>(thread_count(), box.extent(axis));

  [[nodiscard]] Box operator[](Index n) const { return box.part(axis, count, n); }
  [[nodiscard]] Box last_slice(Index n) const {
    const Index end = (*this)[n].hi[axis];
    return box.with(axis, end - 1, end);
  }
};

}  // namespace

// B in the last slice of a slab needs E of the next slab: the old one for its first half step, and
// the new one for its second. So those slices are taken before and after the sweep.
template <class T>
void advance_fields(const MaxwellStep<T>& step, const Box& nodes, const Box& inner) {
  const Magnetic<T, false> first_half{step};
  const Electric<T> electric{step};
  const Magnetic<T, true> second_half{step};
  const Box all{{-1, -1, -1}, nodes.hi};
  if (memory_is_separate()) {
    for_each_run("magnetic", all, first_half);
    for_each_run("electric", nodes, electric);
    return for_each_run("magnetic", inner, second_half);
  }
  const Slabs slabs{all};
  const int axis = slabs.axis;
  parallel_tasks("magnetic", slabs.count, [&](Index n) {
    sweep<T>(slabs.last_slice(n), [&](const Index3& at) { first_half(at, all.extent(0)); });
  });
  parallel_tasks("maxwell", slabs.count, [&](Index n) {
    const Box slab = slabs[n];
    const Box finished = intersect(slab, inner);
    sweep<T>(slab, [&](const Index3& at) {
      if (at[axis] + 1 < slab.hi[axis]) first_half(at, all.extent(0));
      electric(at, all.extent(0));
      const Index3 behind{inner.lo[0], at[1] - 1, at[2] - 1};
      if (finished.contains(behind)) second_half(behind, inner.extent(0));
    });
  });
  parallel_tasks("magnetic", slabs.count, [&](Index n) {
    sweep<T>(intersect(slabs.last_slice(n), inner),
             [&](const Index3& at) { second_half(at, inner.extent(0)); });
  });
}

template <class T>
void finish_magnetic(const MaxwellStep<T>& step, const Box& nodes, const Box& inner) {
  const Magnetic<T, true> second_half{step};
  for_each_shell_box(nodes, inner,
                     [&](const Box& rim) { for_each_run("magnetic", rim, second_half); });
}

template void advance_fields(const MaxwellStep<float>&, const Box&, const Box&);
template void advance_fields(const MaxwellStep<double>&, const Box&, const Box&);
template void finish_magnetic(const MaxwellStep<float>&, const Box&, const Box&);
template void finish_magnetic(const MaxwellStep<double>&, const Box&, const Box&);

}  // namespace ridgepoint::pic
