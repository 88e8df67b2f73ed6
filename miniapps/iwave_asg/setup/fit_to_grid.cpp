#include "miniapps/iwave_asg/setup/fit_to_grid.hpp"

#include <cmath>

#include "common/base/text.hpp"
#include "common/instrument/region.hpp"
#include "common/parallel/huge_pages.hpp"
#include "common/parallel/threads.hpp"

namespace ridgepoint::iwave {
namespace {

constexpr Index values_in_a_slab = Index{1} << 22U;

/// Headers round their coordinates. A file that drifts from the grid by less than this part of a
/// spacing, over its whole length, lies on it.
constexpr double drift = 0.01;

/// A grid node lies `fraction` of the way from the file's value `index` to the next.
struct Tap {
  Index index = 0;
  double fraction = 0;

  [[nodiscard]] Index end() const { return index + (fraction > 0 ? 2 : 1); }
};

using Taps = std::array<std::vector<Tap>, 3>;

Error outside(const GridFile& file, const Grid& grid, int axis, double origin, double spacing) {
  const double end = origin + spacing * static_cast<double>(file.points[axis] - 1);
  const bool tiny = (end - origin) * 100 < grid.far_corner()[axis] - grid.origin[axis];
  return bad_input(
      "the grid runs from {:.10g} to {:.10g} m in {}, but the file only from {:.10g} to {:.10g} "
      "m{}; its shape is {} (x, y, z), and grid.points is {}. {}Change the grid, or give the "
      "file's 'origin' or 'spacing'",
      grid.origin[axis], grid.far_corner()[axis], axis_names[axis], origin, end,
      tiny ? " (is it in km?)" : "", format_shape(file.points), format_shape(grid.points),
      file.remarks);
}

std::vector<Tap> fit_axis(const GridFile& file, const Grid& grid, int axis) {
  std::vector<Tap> taps(grid.points[axis]);
  if (file.points[axis] == 1) return taps;
  const double spacing = file.spacing[axis].value_or(grid.spacing[axis]);
  const double origin = file.origin[axis].value_or(grid.origin[axis]);
  const auto last = static_cast<double>(file.points[axis] - 1);
  double step = grid.spacing[axis] / spacing;
  if (std::abs(step - std::round(step)) * last < drift * step && step > 0.5)
    step = std::round(step);
  for (Index n = 0; n < grid.points[axis]; ++n) {
    double at = (grid.origin[axis] - origin) / spacing + static_cast<double>(n) * step;
    if (!(spacing > 0 && at >= -drift && at <= last + drift))
      throw outside(file, grid, axis, origin, spacing);
    at = std::clamp(std::abs(at - std::round(at)) < 1e-4 ? std::round(at) : at, 0.0, last);
    taps[n] = {static_cast<Index>(at), at - std::floor(at)};
  }
  return taps;
}

Taps fit_axes(const GridFile& file, const Grid& grid) {
  // With nothing to say where it lies, a file of another shape is more likely a mistake than a
  // model to cut a window from.
  const auto known = [](const std::optional<double>& value) { return value.has_value(); };
  const bool placed =
      std::ranges::any_of(file.spacing, known) || std::ranges::any_of(file.origin, known);
  for (int axis = 0; axis < 3 && !placed; ++axis) {
    if (file.points[axis] == 1 || file.points[axis] == grid.points[axis]) continue;
    throw bad_input(
        "the file has the shape {} (x, y, z), but grid.points is {}. {}Check its 'axes', or "
        "give its 'spacing' to have it resampled",
        format_shape(file.points), format_shape(grid.points), file.remarks);
  }
  return {fit_axis(file, grid, 0), fit_axis(file, grid, 1), fit_axis(file, grid, 2)};
}

Box stored_box(const Taps& taps, const Box& nodes) {
  Box stored;
  for (int axis = 0; axis < 3 && !nodes.empty(); ++axis) {
    stored =
        stored.with(axis, taps[axis][nodes.lo[axis]].index, taps[axis][nodes.hi[axis] - 1].end());
  }
  return stored;
}

/// A value that is not positive is passed on whole, so that it is refused and not averaged away.
template <class Value>
double blend(const Tap& tap, Value value) {
  const double first = value(tap.index);
  if (tap.fraction == 0 || !(first > 0)) return first;
  const double second = value(tap.index + 1);
  return second > 0 ? first + tap.fraction * (second - first) : second;
}

std::vector<double> resample(const Comm& comm, const GridFile& file, const Taps& taps,
                             const Box& nodes, bool in_slabs) {
  const Region region("read");
  std::vector<double> result = huge_vector<double>(nodes.size());
  const Index slabs =
      in_slabs ? comm.max(divide_up(stored_box(taps, nodes).size(), values_in_a_slab)) : 1;
  for (Index n = 0; n < slabs; ++n) {
    const Box slab = nodes.part(file.axes.back(), slabs, n);
    const Box stored = stored_box(taps, slab);
    const std::vector<double> values = file.read(stored);
    parallel_rows("resample", slab, [&](Index j, Index k) {
      double* const row = &result[nodes.offset({slab.lo[0], j, k})];
      for (Index i = slab.lo[0]; i < slab.hi[0]; ++i) {
        row[i - slab.lo[0]] = blend(taps[2][k], [&](Index z) {
          return blend(taps[1][j], [&](Index y) {
            return blend(taps[0][i], [&](Index x) { return values[stored.offset({x, y, z})]; });
          });
        });
      }
    });
  }
  return result;
}

}  // namespace

Sampler fit_to_grid(const Comm& comm, const GridFile& file, const Grid& grid, bool in_slabs) {
  const Taps taps = comm.together([&] { return fit_axes(file, grid); });
  return [=](const Box& nodes) { return resample(comm, file, taps, nodes, in_slabs); };
}

}  // namespace ridgepoint::iwave
