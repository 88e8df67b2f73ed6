#include "miniapps/pvfmm_vlist/vlist/table.hpp"

#include <vector>

#include "common/base/fftw.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/pvfmm_vlist/kernels/direct.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"

namespace ridgepoint::fmm {
namespace {

/// The field [step][component] of a unit density along `axis`, in a box that is `boxes` away.
std::vector<double> response(Quantity quantity, int order, const Point& shape, const Index3& boxes,
                             int axis) {
  std::vector<Point> targets;
  for_each_point(lattice_steps(order), [&](const Index3& steps) {
    targets.push_back(lattice_offset(order, shape, boxes, steps));
  });
  const Point origin{};
  Point unit{};
  unit[axis] = 1;
  const Sources one{{&origin, 1}, unit.data()};
  std::vector<double> field(targets.size() * density_components(quantity));
  plain_sum(check_quantity(quantity), targets, {&one, 1}, field.data());
  return field;
}

/// Negative steps wrap round.
void put_on_grid(const SpectrumLayout& layout, const double* values, FftwGrid& grid) {
  grid.clear();
  for_each_point(lattice_steps(layout.order), [&](Index3 at) {
    for (Index& step : at) step += step < 0 ? layout.grid : 0;
    grid[at] = *values / static_cast<double>(grid.size());
    values += layout.components;
  });
}

}  // namespace

template <class Real>
HostView<Real> kernel_table(Quantity quantity, const SpectrumLayout& layout, const Point& shape) {
  const auto table = zeroed_on_host<Real>("kernel_table", layout.layers() * layout.table_pitch());
  std::vector<FftwGrid> grids;
  grids.reserve(thread_count());
  for (int n = 0; n < thread_count(); ++n) grids.emplace_back(layout.grid);
  parallel_queue("kernel_table", table_offsets, [&](Index offset, int worker) {
    const Index3 boxes{offset % 7 - 3, offset / 7 % 7 - 3, offset / 49 - 3};
    if (std::ranges::min(boxes) >= -1 && std::ranges::max(boxes) <= 1) return;
    FftwGrid& grid = grids[worker];
    for (int b = 0; b < layout.components; ++b) {
      const std::vector<double> field = response(quantity, layout.order, shape, boxes, b);
      for (int a = 0; a <= b; ++a) {
        put_on_grid(layout, &field[a], grid);
        grid.forward();
        Real* const line =
            table.data() + offset * layout.offset_pitch() + tensor_component(a, b) * layout.line();
        layout.for_each_frequency([&](Index n, Index layer, Index lane) {
          Real* const place = line + layer * layout.table_pitch() + lane;
          place[0] = static_cast<Real>(grid.frequency(n)[0]);
          place[layout.lanes] = static_cast<Real>(grid.frequency(n)[1]);
        });
      }
    }
  });
  return table;
}

template HostView<float> kernel_table(Quantity, const SpectrumLayout&, const Point&);
template HostView<double> kernel_table(Quantity, const SpectrumLayout&, const Point&);

}  // namespace ridgepoint::fmm
