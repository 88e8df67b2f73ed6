#include "miniapps/pic_deposit/solver/spectral.hpp"

#include "common/base/fftw.hpp"

namespace ridgepoint::pic {
namespace {

Complex& amplitude(FftwGrid& grid, Index n) {
  return reinterpret_cast<Complex&>(grid.frequency(n));
}

}  // namespace

Spectral::Spectral(const Problem& problem)
    : own_(box_of(problem.partition.own.extents())),
      depths_(spectral_guards(problem.config, problem.partition.ranks)),
      window_(guarded(problem.partition.ranks, problem.comm.rank(), depths_)),
      light_step_(light_speed * problem.config.dt),
      guards_(problem.comm, problem.partition.ranks, depths_, window_, 1) {
  for (int axis = 0; axis < 3; ++axis)
    waves_[axis] = waves(problem.config, axis, window_.extent(axis));
  for (std::size_t n = 0; n < std::tuple_size_v<Mode>; ++n) grids_.emplace_back(window_.extents());
}

Spectral::~Spectral() = default;

double& Spectral::value(int component, const Index3& node) {
  return grids_[component][minus(node, window_.lo)];
}

template <class T>
void Spectral::take(const Grid<T>& from, int components, int first) {
  parallel_rows("take", own_, [&](Index j, Index k) {
    for (int c = 0; c < components; ++c) {
      for (Index i = 0; i < own_.hi[0]; ++i) value(first + c, {i, j, k}) = from[{i, j, k}][c];
    }
  });
}

void Spectral::forward(int components) {
  std::vector<double*> arrays(components);
  for (int c = 0; c < components; ++c) arrays[c] = &value(c, window_.lo);
  guards_.fill(arrays);
  const Region region("transforms");
  parallel_tasks("forward", components, [&](Index c) { grids_[c].forward(); });
}

template <class Task>
void Spectral::for_each_mode(Task task) {
  const Region region("modes");
  const Box modes = grids_.front().frequencies();
  parallel_rows("modes", modes, [&](Index j, Index k) {
    for (Index i = 0; i < modes.hi[0]; ++i)
      task(Vector<Wave>{waves_[0][i], waves_[1][j], waves_[2][k]}, modes.offset({i, j, k}));
  });
}

template <class T>
void Spectral::advance(const Grid<T>& fields, const Grid<T>& sources) {
  take(fields, field_components, 0);
  take(sources, 3, field_components);
  forward(std::tuple_size_v<Mode>);
  for_each_mode([&](const Vector<Wave>& wave, Index n) {
    Mode mode;
    for (std::size_t c = 0; c < mode.size(); ++c) mode[c] = amplitude(grids_[c], n);
    advance_mode(wave, mode);
    for (int c = 0; c < field_components; ++c) amplitude(grids_[c], n) = mode[c];
  });
  const Region region("transforms");
  parallel_tasks("inverse", field_components, [&](Index c) { grids_[c].inverse(); });
  const auto points = static_cast<double>(window_.size());
  parallel_rows("put", own_, [&](Index j, Index k) {
    for (int c = 0; c < field_components; ++c) {
      for (Index i = 0; i < own_.hi[0]; ++i) fields[{i, j, k}][c] = T(value(c, {i, j, k}) / points);
    }
  });
}

template <class T>
std::vector<double> Spectral::divergence(const Grid<T>& fields) {
  take(fields, 3, 0);
  forward(3);
  for_each_mode([&](const Vector<Wave>& wave, Index n) {
    Complex sum;
    for (int a = 0; a < 3; ++a) sum -= std::conj(wave[a].derivative) * amplitude(grids_[a], n);
    amplitude(grids_[0], n) = sum / (light_step_ * static_cast<double>(window_.size()));
  });
  grids_[0].inverse();
  std::vector<double> values;
  values.reserve(own_.size());
  for_each_point(own_, [&](const Index3& at) { values.push_back(value(0, at)); });
  return values;
}

template void Spectral::advance(const Grid<float>&, const Grid<float>&);
template void Spectral::advance(const Grid<double>&, const Grid<double>&);
template std::vector<double> Spectral::divergence(const Grid<float>&);
template std::vector<double> Spectral::divergence(const Grid<double>&);

}  // namespace ridgepoint::pic
