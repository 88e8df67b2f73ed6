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

using Tap = FittedFile::Tap;
using Taps = std::array<std::vector<Tap>, 3>;

Error outside(const GridFile& file, const Grid& grid, int axis, double origin, double spacing) {
  const double end = origin + spacing * static_cast<double>(file.points[axis] - 1);
  const bool tiny = (end - origin) * 100 < grid.far_corner()[axis] - grid.origin[axis];
  return bad_input(
      "the grid runs from {:.10g} to {:.10g} m in {}, but the file only from {:.10g} to {:.10g} "
      "m{}; its shape is {} (x, y, z), and grid.points is {}. Change the grid, or give the "
      "file's 'origin' or 'spacing'",
      grid.origin[axis], grid.far_corner()[axis], axis_names[axis], origin, end,
      tiny ? " (is it in km?)" : "", format_shape(file.points), format_shape(grid.points));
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
  for (int axis = 0; axis < 3; ++axis) {
    if (file.spacing[axis] || file.points[axis] == 1 || file.points[axis] == grid.points[axis])
      continue;
    throw bad_input(
        "the file has the shape {} (x, y, z) and no spacing in {}, but grid.points is {}. Check "
        "its 'axes', or "
        "give its 'spacing' to have it resampled",
        format_shape(file.points), axis_names[axis], format_shape(grid.points));
  }
  return {fit_axis(file, grid, 0), fit_axis(file, grid, 1), fit_axis(file, grid, 2)};
}

/// A value that is not positive is passed on whole, so that it is refused and not averaged away.
template <class Value>
double blend(const Tap& tap, Value value) {
  const double first = value(tap.index);
  if (tap.fraction == 0 || !(first > 0)) return first;
  const double second = value(tap.index + 1);
  return second > 0 ? first + tap.fraction * (second - first) : second;
}

double blend(const std::array<Tap, 3>& taps, const Box& stored, const std::vector<double>& values) {
  return blend(taps[2], [&](Index z) {
    return blend(taps[1], [&](Index y) {
      return blend(taps[0], [&](Index x) { return values[stored.offset({x, y, z})]; });
    });
  });
}

}  // namespace

FittedFile::FittedFile(Comm comm, GridFile file, const Grid& grid, bool in_slabs)
    : comm_(std::move(comm)),
      file_(std::move(file)),
      grid_(grid),
      in_slabs_(in_slabs),
      taps_(comm_.together([&] { return fit_axes(file_, grid); })) {
  for (int axis = 0; axis < 3; ++axis) {
    const double spacing = file_.spacing[axis].value_or(grid.spacing[axis]);
    if (varies_along(axis) && spacing < (1 - drift) * grid.spacing[axis])
      finer_[axis] = {file_.origin[axis].value_or(grid.origin[axis]), spacing};
  }
}

Box FittedFile::stored_box(const Box& nodes) const {
  Box stored;
  for (int axis = 0; axis < 3 && !nodes.empty(); ++axis) {
    stored =
        stored.with(axis, taps_[axis][nodes.lo[axis]].index, taps_[axis][nodes.hi[axis] - 1].end());
  }
  return stored;
}

std::vector<Box> FittedFile::slabs(const Box& nodes) const {
  const Index wanted = std::min(divide_up(stored_box(nodes).size(), values_in_a_slab),
                                nodes.extent(file_.axes.back()));
  const Index count = in_slabs_ ? comm_.max(wanted) : 1;
  std::vector<Box> parts(count);
  for (Index n = 0; n < count; ++n) parts[n] = nodes.part(file_.axes.back(), count, n);
  return parts;
}

std::vector<double> FittedFile::at_nodes(const Box& nodes) const {
  const Region region("read", Region::Kind::io);
  std::vector<double> result = huge_vector<double>(nodes.size());
  for (const Box& slab : slabs(nodes)) {
    const Box stored = stored_box(slab);
    const std::vector<double> values = file_.read(stored);
    parallel_rows("resample", slab, [&](Index j, Index k) {
      double* const row = &result[nodes.offset({slab.lo[0], j, k})];
      const Tap& y = taps_[1][j];
      const Tap& z = taps_[2][k];
      if (y.fraction == 0 && z.fraction == 0) {  // the usual case: it is one of the file's rows
        const Index start = stored.offset({stored.lo[0], y.index, z.index}) - stored.lo[0];
        for (Index i = slab.lo[0]; i < slab.hi[0]; ++i)
          row[i - slab.lo[0]] = blend(taps_[0][i], [&](Index x) { return values[start + x]; });
      } else {
        for (Index i = slab.lo[0]; i < slab.hi[0]; ++i)
          row[i - slab.lo[0]] = blend({taps_[0][i], y, z}, stored, values);
      }
    });
  }
  return result;
}

std::function<double(const Index3&, const Point&)> FittedFile::in_cells(const Box& nodes) const {
  const Region region("read", Region::Kind::io);
  const Box stored =
      nodes.empty() ? Box{} : stored_box(intersect(nodes.grown(1), box_of(grid_.points)));
  return [this, stored, values = file_.read(stored)](const Index3& node, const Point& at) {
    std::array<Tap, 3> taps{taps_[0][node[0]], taps_[1][node[1]], taps_[2][node[2]]};
    for (int axis = 0; axis < 3; ++axis) {
      const auto& fine = finer_[axis];
      if (!fine || !grid_.is_inner(axis, node[axis])) continue;
      const Index nearest = std::llround((at[axis] - fine->origin) / fine->spacing);
      taps[axis] = {std::clamp(nearest, stored.lo[axis], stored.hi[axis] - 1)};
    }
    return blend(taps, stored, values);
  };
}

}  // namespace ridgepoint::iwave
