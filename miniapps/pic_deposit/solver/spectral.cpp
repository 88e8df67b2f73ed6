#include "miniapps/pic_deposit/solver/spectral.hpp"

#include "common/parallel/loops.hpp"

namespace ridgepoint::pic {
namespace {

constexpr int mode_members = std::tuple_size_v<Mode>;

/// The transforms' arrays, as the kernels see them.
struct Arrays {
  Box nodes;
  Box frequencies;
  std::array<double*, mode_members> values{};
  std::array<double*, mode_members> modes{};
  Vector<const Wave*> waves{};

  Arrays(const Box& box, Transforms& grids, const Vector<DeviceView<Wave>>& along)
      : nodes(box),
        frequencies(grids.frequencies()),
        waves{along[0].data(), along[1].data(), along[2].data()} {
    for (int c = 0; c < mode_members; ++c) values[c] = grids.values(c), modes[c] = grids.modes(c);
  }

  [[nodiscard]] KOKKOS_FUNCTION Vector<Wave> wave(const Index3& at) const {
    return {waves[0][at[0]], waves[1][at[1]], waves[2][at[2]]};
  }
  [[nodiscard]] KOKKOS_FUNCTION Complex amplitude(int c, Index n) const {
    return {modes[c][2 * n], modes[c][2 * n + 1]};
  }
  KOKKOS_FUNCTION void set(int c, Index n, const Complex& value) const {
    modes[c][2 * n] = value.real(), modes[c][2 * n + 1] = value.imag();
  }
};

template <class T>
void take(const Grid<T>& from, const Box& own, int components, const Arrays& arrays, int first) {
  parallel_box(
      "take", own, KOKKOS_LAMBDA(const Index3& at) {
        for (int c = 0; c < components; ++c)
          arrays.values[first + c][arrays.nodes.offset(at)] = from[at][c];
      });
}

template <class T>
void put(const Arrays& arrays, const Box& own, const Grid<T>& fields) {
  const auto points = static_cast<double>(arrays.nodes.size());
  parallel_box(
      "put", own, KOKKOS_LAMBDA(const Index3& at) {
        for (int c = 0; c < field_components; ++c)
          fields[at][c] = T(arrays.values[c][arrays.nodes.offset(at)] / points);
      });
}

void advance_modes(const Arrays& arrays) {
  const Region region("modes");
  parallel_box(
      "modes", arrays.frequencies, KOKKOS_LAMBDA(const Index3& at) {
        const Index n = arrays.frequencies.offset(at);
        Mode mode;
        for (int c = 0; c < mode_members; ++c) mode[c] = arrays.amplitude(c, n);
        advance_mode(arrays.wave(at), mode);
        for (int c = 0; c < field_components; ++c) arrays.set(c, n, mode[c]);
      });
}

/// It replaces the first component.
void take_divergence(const Arrays& arrays, double divisor) {
  const Region region("modes");
  parallel_box(
      "modes", arrays.frequencies, KOKKOS_LAMBDA(const Index3& at) {
        const Index n = arrays.frequencies.offset(at);
        const Vector<Wave> wave = arrays.wave(at);
        Complex sum;
        for (int a = 0; a < 3; ++a)
          sum -= Kokkos::conj(wave[a].derivative) * arrays.amplitude(a, n);
        arrays.set(0, n, sum / divisor);
      });
}

DeviceView<double> first_component(const Arrays& arrays, const Box& own) {
  const auto values = device_view<double>("divergence", own.size());
  parallel_box(
      "put", own, KOKKOS_LAMBDA(const Index3& at) {
        values(own.offset(at)) = arrays.values[0][arrays.nodes.offset(at)];
      });
  return values;
}

}  // namespace

Spectral::Spectral(const Problem& problem)
    : own_(box_of(problem.partition.own.extents())),
      depths_(spectral_guards(problem.config, problem.partition.ranks)),
      window_(guarded(problem.partition.ranks, problem.comm.rank(), depths_)),
      light_step_(light_speed * problem.config.dt),
      guards_(problem.comm, problem.partition.ranks, depths_, window_, 1),
      grids_(window_.extents(), mode_members) {
  for (int axis = 0; axis < 3; ++axis)
    waves_[axis] = copy_to_device("waves", waves(problem.config, axis, window_.extent(axis)));
}

void Spectral::forward(int components) {
  std::vector<double*> arrays(components);
  for (int c = 0; c < components; ++c) arrays[c] = grids_.values(c);
  guards_.fill(arrays);
  const Region region("transforms");
  grids_.forward(components);
}

template <class T>
void Spectral::advance(const Grid<T>& fields, const Grid<T>& sources) {
  const Arrays arrays(window_, grids_, waves_);
  take(fields, own_, field_components, arrays, 0);
  take(sources, own_, 3, arrays, field_components);
  forward(mode_members);
  advance_modes(arrays);
  const Region region("transforms");
  grids_.inverse(field_components);
  put(arrays, own_, fields);
}

template <class T>
DeviceView<double> Spectral::divergence(const Grid<T>& fields) {
  const Arrays arrays(window_, grids_, waves_);
  take(fields, own_, 3, arrays, 0);
  forward(3);
  take_divergence(arrays, light_step_ * static_cast<double>(window_.size()));
  grids_.inverse(1);
  return first_component(arrays, own_);
}

template void Spectral::advance(const Grid<float>&, const Grid<float>&);
template void Spectral::advance(const Grid<double>&, const Grid<double>&);
template DeviceView<double> Spectral::divergence(const Grid<float>&);
template DeviceView<double> Spectral::divergence(const Grid<double>&);

}  // namespace ridgepoint::pic
