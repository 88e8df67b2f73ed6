#include "miniapps/pvfmm_vlist/kernels/transform_teams.hpp"

#include <numbers>

#include "common/base/error.hpp"
#include "common/parallel/teams.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"

namespace ridgepoint::fmm {
namespace {

using Value = Complex<double>;

/// One component of one box, which a team transforms. `fixed` is the order, or 0 for any.
template <int fixed>
struct Signal {
  const TeamTransforms& transforms;
  int m, grid, half, plane;
  int row;
  Index surface;   ///< its first value
  Index spectrum;  ///< likewise
  Value* rows;     ///< [z][y][x frequency], in the scratch
  Value* planes;   ///< [z][y frequency][x frequency]

  KOKKOS_FUNCTION Signal(const TeamTransforms& all, const DeviceView<GroupOfBoxes>& groups,
                         const Team<Value>& team)
      : transforms(all),
        m(fixed > 0 ? fixed : all.layout.order),
        grid(2 * m - 1),
        half(grid / 2 + 1),
        plane(grid * half),
        rows(team.scratch),
        planes(rows + m * m * half) {
    const SpectrumLayout& layout = all.layout;
    const int component = team.number() % layout.components;
    const int box = team.number() / layout.components % 8;
    const GroupOfBoxes& group = groups(team.number() / layout.components / 8);
    row = group.rows[box];
    surface = row * surface_points(m) * layout.components + component;
    spectrum =
        group.slot * layout.group_pitch() + box * layout.box_pitch() + component * layout.line();
  }

  /// Where the real part of a frequency lies.
  [[nodiscard]] KOKKOS_FUNCTION Index place(int in_plane, int z) const {
    const auto lanes = static_cast<unsigned>(transforms.layout.lanes);
    return spectrum + (in_plane / lanes * grid + z) * transforms.layout.layer_pitch() +
           in_plane % lanes;
  }

  [[nodiscard]] KOKKOS_FUNCTION Value factor(int at, int frequency) const {
    return transforms.factors(at * grid + frequency);
  }
  [[nodiscard]] KOKKOS_FUNCTION Value inverse_factor(int at, int frequency) const {
    return {factor(at, frequency).re, -factor(at, frequency).im};
  }
};

template <int fixed, class Real>
struct Forward {
  TeamTransforms all;
  DeviceView<GroupOfBoxes> groups;
  const double* densities;
  Real* spectra;

  KOKKOS_FUNCTION void operator()(const Team<Value>& team) const {
    const Signal<fixed> s(all, groups, team);
    const int used = s.row < 0 ? 0 : s.m;  // planes
    team.for_each(used * s.m * s.half, [&](int n) {
      Value sum{};
      for (int x = 0; x < s.m; ++x) {
        const int point = all.points(n / s.half * s.m + x);
        if (point >= 0)
          sum = plus_real(sum, densities[s.surface + point * all.layout.components],
                          s.factor(x, n % s.half));
      }
      s.rows[n] = sum;
    });
    team.for_each(used * s.plane, [&](int n) {
      const Value* const column = s.rows + n / s.plane * s.m * s.half + n % s.half;
      Value sum{};
      for (int y = 0; y < s.m; ++y)
        add_product(sum, s.factor(y, n % s.plane / s.half), column[y * s.half]);
      s.planes[n] = sum;
    });
    team.for_each(s.grid * s.plane, [&](int n) {
      Value sum{};
      for (int z = 0; z < s.m && used > 0; ++z)
        add_product(sum, s.factor(z, n / s.plane), s.planes[z * s.plane + n % s.plane]);
      Real* const to = spectra + s.place(n % s.plane, n / s.plane);
      to[0] = static_cast<Real>(sum.re);
      to[all.layout.lanes] = static_cast<Real>(sum.im);
    });
  }
};

/// The frequencies along x that are not stored add the conjugates of the others, which doubles
/// their real parts.
template <int fixed, class Real>
struct Inverse {
  TeamTransforms all;
  DeviceView<GroupOfBoxes> groups;
  const Real* spectra;
  double* check_values;

  KOKKOS_FUNCTION void operator()(const Team<Value>& team) const {
    const Signal<fixed> s(all, groups, team);
    if (s.row < 0) return;
    team.for_each(s.m * s.plane, [&](int n) {
      const Real* from = spectra + s.place(n % s.plane, 0);
      Value sum{};
      for (int z = 0; z < s.grid; ++z, from += all.layout.layer_pitch())
        add_product(sum, s.inverse_factor(n / s.plane, z), Value{from[0], from[all.layout.lanes]});
      s.planes[n] = sum;
    });
    team.for_each(s.m * s.m * s.half, [&](int n) {
      const Value* const column = s.planes + n / (s.m * s.half) * s.plane + n % s.half;
      Value sum{};
      for (int y = 0; y < s.grid; ++y)
        add_product(sum, s.inverse_factor(n / s.half % s.m, y), column[y * s.half]);
      s.rows[n] = sum;
    });
    team.for_each(s.m * s.m * s.m, [&](int n) {
      if (all.points(n) < 0) return;
      const Value* const row = s.rows + n / s.m * s.half;
      Value sum{};
      for (int x = 1; x < s.half; ++x) add_product(sum, s.inverse_factor(n % s.m, x), row[x]);
      check_values[s.surface + all.points(n) * all.layout.components] += row[0].re + 2 * sum.re;
    });
  }
};

template <template <int, class> class Kernel, class Real, class From, class To>
void launch(const char* label, const TeamTransforms& all, const DeviceView<GroupOfBoxes>& groups,
            const From* from, To* to) {
  const SpectrumLayout& layout = all.layout;
  const League league{.teams = std::ssize(groups) * 8 * layout.components,
                      .scratch = layout.order * (layout.order + layout.grid) * layout.half()};
  with_size<4, 10>(layout.order, [&]<int fixed> {
    parallel_teams<Value, TeamBounds<most_threads_in_a_team, 0, fixed != 0>>(
        label, league, Kernel<fixed, Real>{all, groups, from, to});
  });
}

}  // namespace

TeamTransforms::TeamTransforms(const SpectrumLayout& spectra) : layout(spectra) {
  if (layout.grid != 2 * layout.order - 1) throw failure("a team's transform needs the least grid");
  const Box cube = box_of({layout.order, layout.order, layout.order});
  std::vector<int> numbers(cube.size(), -1);
  int count = 0;
  for (const Index3& at : surface_lattice(layout.order)) numbers[cube.offset(at)] = count++;
  points = copy_to_device("surface", numbers);
  std::vector<Value> roots;
  for (int n = 0; n < layout.order * layout.grid; ++n) {
    const double angle = 2 * std::numbers::pi * (n / layout.grid * n % layout.grid) / layout.grid;
    roots.push_back({std::cos(angle), -std::sin(angle)});
  }
  factors = copy_to_device("factors", roots);
}

template <class Real>
void TeamTransforms::forward(const DeviceView<GroupOfBoxes>& groups, const double* densities,
                             Real* spectra) const {
  launch<Forward, Real>("forward", *this, groups, densities, spectra);
}

template <class Real>
void TeamTransforms::add_inverse(const DeviceView<GroupOfBoxes>& groups, const Real* spectra,
                                 double* check_values) const {
  launch<Inverse, Real>("inverse", *this, groups, spectra, check_values);
}

template void TeamTransforms::forward(const DeviceView<GroupOfBoxes>&, const double*, float*) const;
template void TeamTransforms::forward(const DeviceView<GroupOfBoxes>&, const double*,
                                      double*) const;
template void TeamTransforms::add_inverse(const DeviceView<GroupOfBoxes>&, const float*,
                                          double*) const;
template void TeamTransforms::add_inverse(const DeviceView<GroupOfBoxes>&, const double*,
                                          double*) const;

}  // namespace ridgepoint::fmm
