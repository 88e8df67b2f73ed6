#include "miniapps/iwave_asg/kernels/models.hpp"

#include <fmt/format.h>

#include "common/simd/width.hpp"

namespace ridgepoint::iwave {
namespace {

constexpr int arrays = 6;

Index3 along(int axis, Index steps) {
  Index3 offset{};
  offset[axis] = steps;
  return offset;
}

model::Access& access_to(model::Loop& loop, const std::string& array) {
  const auto found = std::ranges::find(loop.arrays, array, &model::Access::array);
  return found != loop.arrays.end() ? *found : loop.arrays.emplace_back(model::Access{array});
}

void add_read(model::Loop& loop, const std::string& array, const Index3& offset) {
  std::vector<Index3>& reads = access_to(loop, array).reads;
  if (std::ranges::count(reads, offset) == 0) reads.push_back(offset);
}

/// The terms of physics.hpp along some of the axes.
model::Loop loop_of(Half half, int radius, std::initializer_list<int> axes) {
  const bool is_velocity = half == Half::velocity;
  model::Loop loop{.name = is_velocity ? "velocity " : "pressure "};
  for (const int axis : axes) {
    const char* const velocity = name_of(all_components[axis]);
    loop.name += axis_names[axis];
    for (int m = -radius; m < radius; ++m)
      add_read(loop, is_velocity ? "pressure" : velocity, along(axis, is_velocity ? m + 1 : m));
    add_read(loop, is_velocity ? velocity : "pressure", {});
    access_to(loop, is_velocity ? velocity : "pressure").written = true;
    add_read(loop, is_velocity ? "buoyancy" : "bulk_modulus", {});
    if (is_velocity) add_read(loop, "buoyancy", along(axis, 1));
    loop.adds += radius + (is_velocity ? 1 : 0);
    loop.multiplies += 1;
    loop.fused += radius;
  }
  return loop;
}

std::vector<model::Loop> loops_of(Loops kind, Half half, int radius, int value_bytes) {
  const auto compiled = [&](model::Loop loop, int axes, const Index3& bundle) {
    loop.bundle = bundle;
    loop.shuffled =
        (radius > 2 || kind != Loops::rows) && simd::native_bytes == simd::cache_line_bytes;
    loop.symbol = fmt::format(R"(Pass<{}, \S*Half\){}, \S*Axes\){}, {}, \S*Prefetch\){}, {}>::run)",
                              radius, static_cast<int>(half), axes, bundle[1] * bundle[2],
                              kind == Loops::prefetched_passes ? 1 : 0,
                              value_bytes == 4 ? "float" : "double");
    return loop;
  };
  if (kind == Loops::scalar) return {loop_of(half, radius, {2, 1, 0})};
  if (kind == Loops::rows) return {compiled(loop_of(half, radius, {2, 1, 0}), 2, {1, 1, 1})};
  if (radius <= largest_radius_in_one_pass)
    return {compiled(loop_of(half, radius, {2, 1, 0}), 2, {1, 1, planes_in_one_pass})};
  return {compiled(loop_of(half, radius, {2}), 0, {1, 1, planes_at_once}),
          compiled(loop_of(half, radius, {1, 0}), 1, {1, rows_at_once, 1})};
}

}  // namespace

std::vector<model::Kernel> kernel_models(const Variant& variant, const Tiles& tiles, int radius,
                                         int value_bytes, const Index3& points) {
  const Loops kind = variant.loops;
  model::Kernel all{
      .value_bytes = value_bytes,
      .vectorised = kind != Loops::scalar,
      .working_set = static_cast<double>(box_of(points).size() * arrays * value_bytes),
      .grid = points,
      .block = points};
  if (!variant.on_device) all.block[1] = std::min(tiles.rows, points[1]);
  const auto rows = static_cast<double>(all.block[1]);
  const auto row_bytes = static_cast<double>(points[0] * arrays * value_bytes);
  const double pass_bytes = row_bytes * rows * (planes_at_once + radius);

  std::vector<model::Kernel> kernels(3, all);
  model::Kernel& fused = kernels[2];
  fused.name = "fused";
  for (const Half half : {Half::velocity, Half::pressure}) {
    model::Kernel& kernel = kernels[static_cast<int>(half)];
    const double written = half == Half::velocity ? 3 : 1;
    kernel.name = half == Half::velocity ? "velocity" : "pressure";
    kernel.loops = loops_of(kind, half, radius, value_bytes);
    if (kernel.loops.size() > 1) kernel.reuse = {{pass_bytes, 5, written}};
    fused.loops.insert(fused.loops.end(), kernel.loops.begin(), kernel.loops.end());
  }
  // Each strip fetches again the rows by which its stages lag.
  const auto steps = static_cast<double>(tiles.steps);
  const double skew = 2 * steps * radius;
  const double fetches = (all.block[1] < points[1] ? 1 + skew / rows : 1) / steps;
  if (fused.loops.size() > 2) fused.reuse = {{pass_bytes, 10, 4}};
  fused.reuse.push_back(
      {row_bytes * (rows + skew) * (static_cast<double>(tiles.planes) + skew + radius),
       arrays * fetches, 4 * fetches});
  for (model::Kernel& kernel : kernels) derive_idioms(kernel);
  return kernels;
}

}  // namespace ridgepoint::iwave
