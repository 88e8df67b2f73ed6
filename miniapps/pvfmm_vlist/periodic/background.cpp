#include "miniapps/pvfmm_vlist/periodic/background.hpp"

#include <numbers>

#include "miniapps/pvfmm_vlist/kernels/green.hpp"

namespace ridgepoint::fmm {
namespace {

std::vector<Point> from_cell_centres(const Cube& cube, std::span<const Point> points) {
  const int top = cube.tiling().top();
  std::vector<Point> offsets(points.size());
  std::ranges::transform(points, offsets.begin(), [&](const Point& point) {
    const Point at = cube.in_tree_units(point);
    return cube.centre(cube.cell_of(at, top), top).offset_of(at);
  });
  return offsets;
}

}  // namespace

Background::Background(const Cube& cube, const Points& points)
    : curvature_(2 * std::numbers::pi /
                 (3 * cube.period()[0] * cube.period()[1] * cube.period()[2])),
      sources_(from_cell_centres(cube, points.sources)) {
  if (points.targets) other_targets_ = from_cell_centres(cube, *points.targets);
}

void Background::add(const Comm& comm, Quantity quantity, std::span<const double> charges,
                     double unit, std::span<double> fields) const {
  std::array<double, 5> sums{};
  for (std::size_t n = 0; n < sources_.size(); ++n) {
    const double charge = charges[n] * unit;
    for (int axis = 0; axis < 3; ++axis) sums[axis] += charge * sources_[n][axis];
    sums[3] += charge;
    sums[4] += charge * squared_length(sources_[n]);
  }
  comm.reduce_in_place(std::span<double>(sums), MPI_SUM);
  const Point dipole{sums[0], sums[1], sums[2]};
  const double charge = sums[3];
  const double spread = sums[4];

  double* field = fields.data();
  for (const Point& x : other_targets_ ? *other_targets_ : sources_) {
    const double along = x[0] * dipole[0] + x[1] * dipole[1] + x[2] * dipole[2];
    *field++ += curvature_ * (charge * squared_length(x) - 2 * along + spread);
    for (int axis = 0; axis < 3 && quantity == Quantity::potential_and_gradient; ++axis)
      *field++ += 2 * curvature_ * (charge * x[axis] - dipole[axis]);
  }
}

}  // namespace ridgepoint::fmm
