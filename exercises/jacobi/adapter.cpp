// relax() as a variant of stencil_idioms. The planes of a grid are problems of their own.
#include "exercises/harness/adapter.hpp"

#include "common/base/hash.hpp"
#include "common/simd/width.hpp"
#include "exercises/jacobi/task.hpp"
#include "miniapps/stencil_idioms/kernels/plain.hpp"
#include "miniapps/stencil_idioms/kernels/variant.hpp"

namespace ridgepoint::exercise {
namespace {

using Arrays = idioms::Arrays<double>;

Arrays swapped(Arrays arrays) {
  std::swap(arrays.data[idioms::now], arrays.data[idioms::next]);
  return arrays;
}

Grid grid_of(const Arrays& arrays, int array, const Index3& at) {
  return {arrays.data[array] + at[0] + at[1] * arrays.row_pitch + at[2] * arrays.plane_pitch,
          arrays.row_pitch};
}

void relax_plane(const Arrays& arrays, const Box& plane, int steps) {
  relax(grid_of(arrays, idioms::now, plane.lo), grid_of(arrays, idioms::next, plane.lo),
        plane.extent(0), plane.extent(1), steps);
}

void check_plane(const Arrays& arrays, const Box& plane, int steps) {
  watch();
  const Index pitch = arrays.row_pitch;
  const auto with_ring = [&](int array) {
    return Trial(std::span(grid_of(arrays, array, plane.lo).row(-1) - 1,
                           (plane.extent(1) + 1) * pitch + plane.extent(0) + 2));
  };
  std::array trials{with_ring(idioms::now), with_ring(idioms::next)};
  for (int step = 0; step < steps; ++step)
    idioms::plain_kernel<double>("jacobi2d", 0)(step % 2 == 0 ? arrays : swapped(arrays), plane);
  for (auto& trial : trials) trial.expect();
  relax_plane(arrays, plane, steps);
  for (const int array : {1 - steps % 2, steps % 2}) {  // the earlier step first
    trials[array].judge(0, [&](Index n) {
      return fmt::format("{}(i = {}, j = {}), with nx = {}, ny = {} and steps = {}", "ab"[array],
                         n % pitch - 1, n / pitch - 1, plane.extent(0), plane.extent(1), steps);
    });
  }
}

/// A strip that leans goes wrong only where a row ends within a few points of its edge, and few
/// drawn sizes do. So these come that near to every short row's end, and to the round ones beyond.
void check_every_width(int steps) {
  constexpr Index longest = 1 << 15;
  constexpr Index margin = simd::cache_line_bytes / sizeof(double);
  constexpr Index pitch = longest + 2 * margin;
  alignas(simd::cache_line_bytes) static std::array<std::array<double, 4 * pitch + margin>, 2>
      grids;
  for (Index nx = 1; nx <= longest; ++nx) {
    if (nx > 70 && (nx > 4200 || nx % 7 != 0) && nx % 1000 != 0 && nx % 1024 != 0) continue;
    Arrays arrays{.row_pitch = round_up(nx + 2, margin)};
    for (int array = 0; array < 2; ++array) {
      std::fill_n(grids[array].data(), 4 * arrays.row_pitch + margin, 0.0);
      arrays.data[array] = grids[array].data() + arrays.row_pitch + margin;
      for_each_point(box_of({nx, 2, 1}), [&](const Index3& at) {
        *grid_of(arrays, array, at).origin = uniform_noise(2 * nx + array, 2 * at[0] + at[1]);
      });
    }
    check_plane(arrays, box_of({nx, 2, 1}), steps);
  }
}

template <bool checked>
void sweep(const Arrays& arrays, std::span<const Box> boxes) {
  // A grid of one point is how exercise.yaml asks for it.
  if (checked && boxes.front().size() == 1) check_every_width(static_cast<int>(boxes.size()));
  const auto run = [](const Arrays& from, const Box& box, Index steps) {
    parallel_tasks("relax", box.extent(2), [&](Index k) {
      const Box plane = box.with(2, box.lo[2] + k, box.lo[2] + k + 1);
      (checked ? check_plane : relax_plane)(from, plane, static_cast<int>(steps));
    });
  };
  if (boxes.front() == boxes.back()) return run(arrays, boxes.front(), std::ssize(boxes));
  for (std::size_t n = 0; n < boxes.size(); ++n)  // beside another rank, each step has its own box
    run(n % 2 == 0 ? arrays : swapped(arrays), boxes[n], 1);
}

template <class Real>
idioms::BlockKernel<Real> only_jacobi(std::string_view idiom, int loop) {
  return idiom == "jacobi2d" ? idioms::plain_kernel<Real>(idiom, loop) : nullptr;
}

void in_single(const idioms::Arrays<float>& /*arrays*/, std::span<const Box> /*boxes*/) {
  refuse("precision: double");
}

template <bool checked>
bool add_variant() {
  return idioms::register_variant({.name = variant_name<checked>,
                                   .description = variant_description<checked>,
                                   .schedule = idioms::Schedule::wavefront,
                                   .vectorised = true,
                                   .kernels = {only_jacobi<float>, only_jacobi<double>},
                                   .sweep = {in_single, sweep<checked>}});
}

const std::array registered{add_variant<false>(), add_variant<true>()};

}  // namespace
}  // namespace ridgepoint::exercise
