#include "miniapps/stencil_idioms/solver/state.hpp"

#include <numeric>

#include "common/base/hash.hpp"
#include "common/parallel/huge_pages.hpp"

namespace ridgepoint::idioms {

// Arrays start 11 lines apart within a page, so that they use different cache sets.
template <class Real>
State<Real>::State(const Plan& plan)
    : plan_(plan),
      pitch_((round_up(plan.layout.size * plan.value_bytes, page_bytes) +
              11 * simd::cache_line_bytes) /
             plan.value_bytes),
      values_(Buffer<Real>::untouched("arrays", pitch_ * plan.idiom.array_count())) {
  const Layout& layout = plan.layout;
  Arrays<Real>& even = arrays_[0];
  even = {.row_pitch = layout.row_pitch,
          .plane_pitch = layout.plane_pitch,
          .streams = plan.idiom.streams};
  for (int n = 0; n < plan.idiom.array_count(); ++n)
    even.data[n] = values_.data() + n * pitch_ + layout.origin;
  if (plan.idiom.indexed) {
    index_ = std::make_unique_for_overwrite<std::int32_t[]>(layout.size);
    ask_for_huge_pages(index_.get(), 4 * layout.size);
    even.index = index_.get() + layout.origin;
  }
  arrays_[1] = even;
  if (!plan.idiom.in_place) std::swap(arrays_[1].data[now], arrays_[1].data[next]);
}

template <class Real>
void State<Real>::fill(Index part, Index parts) {
  for (int array = 0; array < plan_.idiom.array_count(); ++array)
    fill_array(array, part_begin(pitch_, parts, part), part_begin(pitch_, parts, part + 1));
  if (plan_.idiom.indexed) fill_index(part, parts);
}

template <class Real>
void State<Real>::fill_array(int array, Index begin, Index end) {
  Real* const first = values_.data() + array * pitch_;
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
void State<Real>::fill_index(Index part, Index parts) {
  const Box rows = plan_.own.with(0, 0, 1);
  const Box whole = box_of(plan_.ranks.points);
  const std::uint64_t key = hash_pair(plan_.seed, most_arrays);
  for (Index n = part_begin(rows.size(), parts, part); n < part_begin(rows.size(), parts, part + 1);
       ++n) {
    const Index3 at = rows.point(n);
    std::int32_t* const row = index_.get() + plan_.layout.origin +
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
FieldPart<Real> State<Real>::part(Index step, int array) const {
  return {plan_.ranks.points, plan_.own, span(step, array), plan_.own.lo};
}

template class State<float>;
template class State<double>;

}  // namespace ridgepoint::idioms
