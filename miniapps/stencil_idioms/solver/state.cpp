#include "miniapps/stencil_idioms/solver/state.hpp"

#include <numeric>

#include "common/base/hash.hpp"

namespace ridgepoint::idioms {

// Arrays start 11 lines apart within a page, so that they use different cache sets.
template <class Real>
State<Real>::State(const Plan& plan)
    : plan_(plan),
      pitch_((round_up(plan.layout.size * plan.value_bytes, page_bytes) +
              11 * simd::cache_line_bytes) /
             plan.value_bytes),
      values_(paged_view<Real>("arrays", pitch_ * plan.idiom.array_count())),
      index_(paged_view<std::int32_t>("index", plan.idiom.indexed ? plan.layout.size : 0)) {
  const Layout& layout = plan.layout;
  Arrays<Real>& even = arrays_[0];
  even = Arrays<Real>{.row_pitch = layout.row_pitch,
                      .plane_pitch = layout.plane_pitch,
                      .streams = plan.idiom.streams};
  for (int n = 0; n < plan.idiom.array_count(); ++n)
    even.data[n] = values_.data() + n * pitch_ + layout.origin;
  if (plan.idiom.indexed) even.index = index_.data() + layout.origin;
  arrays_[1] = even;
  if (!plan.idiom.in_place) std::swap(arrays_[1].data[now], arrays_[1].data[next]);
}

template <class Real>
void State<Real>::fill() {
  const HostView<Real> values = mirror_of(values_);
  const HostView<std::int32_t> index = mirror_of(index_);
  const int threads = thread_count();
  parallel_tasks("fill", threads, [&](Index n) { fill_slab(values, index, n, threads); });
  Kokkos::deep_copy(values_, values);
  Kokkos::deep_copy(index_, index);
}

template <class Real>
void State<Real>::fill_slab(const HostView<Real>& values, const HostView<std::int32_t>& index,
                            Index part, Index parts) const {
  for (int array = 0; array < plan_.idiom.array_count(); ++array)
    fill_array(values.data() + array * pitch_, array, part_begin(pitch_, parts, part),
               part_begin(pitch_, parts, part + 1));
  if (plan_.idiom.indexed) fill_index(index.data(), part, parts);
}

template <class Real>
void State<Real>::fill_array(Real* first, int array, Index begin, Index end) const {
  std::fill(first + begin, first + end, Real{0});
  const Point range = plan_.idiom.evolves(array) ? Point{-1, 1} : plan_.idiom.material;
  const std::uint64_t key = hash_pair(plan_.seed, array);
  const Box whole = box_of(plan_.ranks.points);
  const Box box = intersect(plan_.own.grown(plan_.halo), whole).relative_to(plan_.own.lo);
  const auto& [origin, row_pitch, plane_pitch, size] = plan_.layout;
  for_each_point(box.with(0, 0, 1), [&](const Index3& at) {
    const Index row = origin + at[1] * row_pitch + at[2] * plane_pitch;
    const Index place =
        whole.offset({plan_.own.lo[0], plan_.own.lo[1] + at[1], plan_.own.lo[2] + at[2]});
    for (Index i = std::max(box.lo[0], begin - row); i < std::min(box.hi[0], end - row); ++i) {
      const double share = 0.5 + 0.5 * uniform_noise(key, place + i);
      first[row + i] = static_cast<Real>(range[0] + share * (range[1] - range[0]));
    }
  });
}

/// A Fisher-Yates shuffle of each row.
template <class Real>
void State<Real>::fill_index(std::int32_t* first, Index part, Index parts) const {
  const Box rows = plan_.own.with(0, 0, 1);
  const Box whole = box_of(plan_.ranks.points);
  const std::uint64_t key = hash_pair(plan_.seed, most_arrays);
  for (Index n = part_begin(rows.size(), parts, part); n < part_begin(rows.size(), parts, part + 1);
       ++n) {
    const Index3 at = rows.point(n);
    std::int32_t* const row = first + plan_.layout.origin +
                              (at[1] - rows.lo[1]) * plan_.layout.row_pitch +
                              (at[2] - rows.lo[2]) * plan_.layout.plane_pitch;
    const Index place = whole.offset(at);
    std::iota(row, row + whole.extent(0), 0);
    for (Index i = whole.extent(0) - 1; i > 0; --i)
      std::swap(row[i], row[hash_pair(key, place + i) % (i + 1)]);
  }
}

template <class Real>
GridSpan<Real> State<Real>::span(Index step, int array) const {
  return {arrays(step).data[array], plan_.layout.row_pitch, plan_.layout.plane_pitch};
}

template <class Real>
void State<Real>::on_host(Index step, int array,
                          const std::function<void(const FieldPart<Real>&)>& use) const {
  const Layout& layout = plan_.layout;
  const Index first = arrays(step).data[array] - layout.origin - values_.data();
  const DeviceView<Real> values = Kokkos::subview(values_, std::pair(first, first + layout.size));
  const HostView<Real> mirror = mirror_of(values);
  Kokkos::deep_copy(mirror, values);
  use({plan_.ranks.points,
       plan_.own,
       {mirror.data() + layout.origin, layout.row_pitch, layout.plane_pitch},
       plan_.own.lo});
}

template class State<float>;
template class State<double>;

}  // namespace ridgepoint::idioms
