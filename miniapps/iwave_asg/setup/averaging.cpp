#include "miniapps/iwave_asg/setup/averaging.hpp"

#include <cmath>

#include "common/base/hash.hpp"
#include "common/parallel/huge_pages.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/iwave_asg/setup/face_density.hpp"
#include "miniapps/iwave_asg/setup/thin_layers.hpp"

namespace ridgepoint::iwave {
namespace {

using Axes = std::array<bool, 3>;

/// A formula is rough in a cell if it leaves a parabola by this share of its value.
constexpr double least_roughness = 3e-4;

/// A file is smooth in a cell if its mean is within this share of the node's value.
constexpr double least_change = 1e-3;

/// Probes along x, y and z of a cell, by the number of axes along which the model varies. Most
/// thin layers are nearly level, so in 3-D there are more along z.
constexpr std::array<Index3, 4> probes_by_dimensions{
    {{0, 0, 0}, {256, 256, 256}, {32, 32, 32}, {4, 4, 8}}};

/// Parts of a cell along each rough axis, by the number of those axes.
constexpr std::array<Index, 4> parts_by_dimensions{0, 256, 24, 8};

/// Probes the formula along the three lines through a node.
Axes rough_axes(const SubcellField& subcell, const Grid& grid, const Index3& node, int worker,
                const Index3& probes) {
  Axes rough{};
  if (subcell.formula_axes == Axes{}) return rough;
  const Point centre = grid.position(node);
  const double middle = subcell.value(worker, node, centre);
  for (int axis = 0; axis < 3; ++axis) {
    if (!subcell.formula_axes[axis] || !grid.is_inner(axis, node[axis])) continue;
    const auto along = [&](double offset) {
      Point at = centre;
      at[axis] += offset * grid.spacing[axis];
      return subcell.value(worker, node, at);
    };
    const double low = along(-0.5);
    const double high = along(0.5);
    for (Index n = 1; n < probes[axis] && !rough[axis]; ++n) {
      const double s = static_cast<double>(n) / static_cast<double>(probes[axis]) - 0.5;
      const double parabola = middle + s * (high - low) + 2 * s * s * (high + low - 2 * middle);
      rough[axis] = s != 0 && !(std::abs(along(s) - parabola) <= least_roughness * middle);
    }
  }
  return rough;
}

/// Averages one cell after another, on one thread.
class CellAverager {
 public:
  CellAverager(const ModelFields& fields, const std::array<SubcellField, 3>& subcells,
               const Grid& grid, const Index3& probes, int worker)
      : fields_(fields), subcells_(subcells), grid_(grid), probes_(probes), worker_(worker) {}

  struct Mean {
    Quantities values;  ///< a bad one is passed on
    double velocity;    ///< at which the short waves in the cell travel, on average
    CellMoments moments;
    double solid_share = values[2] > 0 ? 1 : 0;
  };

  /// `at_node` are the quantities at the node itself.
  Mean operator()(const Index3& node, const Quantities& at_node) {
    const Medium nodal = medium_of(fields_, at_node);
    const Axes stiffness = rough_axes(subcells_[0], grid_, node, worker_, probes_);
    const Axes mass = rough_axes(subcells_[1], grid_, node, worker_, probes_);
    const Axes shear = rough_axes(subcells_[2], grid_, node, worker_, probes_);
    Mean mean{at_node, nodal.velocity, {.is_rough = mass != Axes{}}};
    Axes rough{};
    for (int axis = 0; axis < 3; ++axis) {
      rough[axis] = stiffness[axis] || mass[axis] || shear[axis];
      if (subcells_[1].file_axes[axis]) mean.moments.is_rough = true;
    }
    Box parts;
    for (int axis = 0; axis < 3; ++axis) {
      cut(node, axis, rough[axis] ? parts_by_dimensions[std::ranges::count(rough, true)] : 1);
      parts.hi[axis] = std::ssize(edges_[axis]) - 1;
    }
    if (parts.size() == 1) return mean;

    const auto [fluid, solid, bad] = integrate(node, parts, at_node);
    if (bad) return {*bad, nodal.velocity, {}};
    const Sums& sums = (at_node[2] > 0 ? solid.volume > 0 : fluid.volume == 0) ? solid : fluid;
    if (fluid.volume > 0 && solid.volume > 0) {
      const Medium own = sums.average(sums.volume);
      return {quantities_of(fields_, own), own.velocity, {}, solid.volume};
    }
    for (int axis = 0; axis < 3; ++axis) {
      mean.moments.asymmetry[axis] = static_cast<float>(sums.asymmetry[axis]);
      mean.moments.centre_of_mass[axis] = static_cast<float>(sums.mass_moment[axis] / sums.density);
      mean.moments.centre_of_compliance[axis] =
          static_cast<float>(sums.compliance_moment[axis] / sums.compressibility);
    }
    const Medium average = sums.average(1);
    if (rough == Axes{} && std::abs(average.velocity / nodal.velocity - 1) < least_change &&
        std::abs(average.density / nodal.density - 1) < least_change &&
        std::abs(average.shear_velocity - nodal.shear_velocity) <=
            least_change * nodal.shear_velocity)
      return mean;
    return {quantities_of(fields_, average), 1 / std::sqrt(sums.slowness_squared), mean.moments};
  }

 private:
  /// Over the fluid or the solid part of a cell, whose whole volume is 1.
  struct Sums {
    double volume = 0;
    double compressibility = 0;
    double shear_compliance = 0;
    double density = 0;
    Point asymmetry{};
    Point mass_moment{};
    Point compliance_moment{};
    double slowness_squared = 0;

    [[nodiscard]] Medium average(double over) const {
      return {over / std::sqrt(compressibility * density), density / over,
              shear_compliance > 0 ? over / std::sqrt(shear_compliance * density) : 0};
    }
  };

  struct Integrals {
    Sums fluid;
    Sums solid;
    std::optional<Quantities> bad;
  };

  /// Cuts the cell along an axis into even `parts`, and again wherever a file's value changes.
  void cut(const Index3& node, int axis, Index parts) {
    std::vector<double>& edges = edges_[axis];
    edges.clear();
    for (Index n = 0; n <= parts; ++n)
      edges.push_back(static_cast<double>(n) / static_cast<double>(parts) - 0.5);
    for (const SubcellField& subcell : subcells_) {
      const auto& file = subcell.file_axes[axis];
      if (!file || !grid_.is_inner(axis, node[axis])) continue;
      const double step = file->spacing / grid_.spacing[axis];
      const double place = (grid_.coordinate(axis, node[axis]) - file->origin) / file->spacing;
      for (Index n = std::llround(place - 0.5 / step);; ++n) {
        const double edge = (static_cast<double>(n) + 0.5 - place) * step;
        if (edge >= 0.5) break;
        edges.push_back(std::max(edge, -0.5));
      }
    }
    std::ranges::sort(edges);
    const auto same = [](double a, double b) { return b - a < 1e-6; };
    edges.erase(std::unique(edges.begin(), edges.end(), same), edges.end());
  }

  /// By the midpoint rule.
  Integrals integrate(const Index3& node, const Box& parts, const Quantities& at_node) const {
    Integrals all;
    const Point centre = grid_.position(node);
    for_each_point(parts, [&](const Index3& part) {
      Point at = centre;
      double weight = 1;
      Point offset{};
      Point side{};  // 1 in the far half of the cell, and -1 in the near one
      for (int axis = 0; axis < 3; ++axis) {
        const double low = edges_[axis][part[axis]];
        const double high = edges_[axis][part[axis] + 1];
        offset[axis] = (low + high) / 2;
        at[axis] += offset[axis] * grid_.spacing[axis];
        weight *= high - low;
        side[axis] = (std::abs(high) - std::abs(low)) / (high - low);
      }
      Quantities values = at_node;
      for (const int n : {0, 1, 2}) {
        if (subcells_[n].value) values[n] = subcells_[n].value(worker_, node, at);
      }
      if (!(values[0] > 0 && values[1] > 0 && values[2] >= 0 &&
            std::isfinite(values[0] + values[1] + values[2])))
        all.bad = values;
      const auto [velocity, density, shear_velocity] = medium_of(fields_, values);
      Sums& sums = shear_velocity > 0 ? all.solid : all.fluid;
      sums.volume += weight;
      if (shear_velocity > 0)
        sums.shear_compliance += weight / (density * shear_velocity * shear_velocity);
      const double slowness_squared = weight / (velocity * velocity);
      sums.slowness_squared += slowness_squared;
      sums.compressibility += slowness_squared / density;
      sums.density += weight * density;
      for (int axis = 0; axis < 3; ++axis) {
        sums.asymmetry[axis] += side[axis] * weight * density;
        sums.mass_moment[axis] += offset[axis] * weight * density;
        sums.compliance_moment[axis] += offset[axis] * slowness_squared / density;
      }
    });
    return all;
  }

  const ModelFields& fields_;
  const std::array<SubcellField, 3>& subcells_;
  const Grid& grid_;
  Index3 probes_;
  int worker_;
  std::array<std::vector<double>, 3> edges_;  ///< of the parts, in cells from the node
};

/// The nodes that are computed: more all round, for the faces' densities, but a single plane of
/// them across an axis along which the model does not vary.
Box computed_nodes(const Axes& varies, const Grid& grid, const Box& nodes) {
  if (nodes.empty()) return {};
  Box box = intersect(nodes.grown(face_density_reach), box_of(grid.points));
  for (int axis = 0; axis < 3; ++axis) {
    if (!varies[axis]) box = box.with(axis, nodes.lo[axis], nodes.lo[axis] + 1);
  }
  return box;
}

/// From the computed nodes to those of `part`.
void copy_part(const ModelField& field, const ModelBlock& computed, const Box& part,
               ModelBlock& block) {
  const Index3& end = computed.nodes.hi;
  parallel_rows("copy_part", part, [&](Index j, Index k) {
    for (Index i = part.lo[0]; i < part.hi[0]; ++i) {
      const Index from = computed.nodes.offset(
          {std::min(i, end[0] - 1), std::min(j, end[1] - 1), std::min(k, end[2] - 1)});
      const Index to = block.nodes.offset({i, j, k});
      block.velocity[to] = field.rounded(computed.velocity[from]);
      block.density[to] = field.rounded(computed.density[from]);
      if (computed.rigidity.empty()) continue;
      // Moving thin layers can soften a node, but its bulk modulus has to stay positive.
      block.rigidity[to] = field.rounded(
          std::min(computed.rigidity[from], fastest_shear * fastest_shear * block.p_modulus(to)));
      block.solid_share[to] = computed.solid_share[from];
    }
  });
  block.velocities.include(computed.velocities);
  block.densities.include(computed.densities);
  block.shear_velocities.include(computed.shear_velocities);
}

ModelBlock average_box(const ModelFields& fields, const std::array<bool, 3>& detailed,
                       const Grid& grid, const Box& box, const Index3& probes) {
  std::array values = load_all(fields, box);
  const bool is_elastic = fields.size() == 3;
  std::vector<float> solid_share(values[2].size());
  std::vector<CellMoments> moments(box.size());
  std::vector<double> slowest(thread_count(), INFINITY);

  const FittedFile* file = nullptr;
  for (const ModelField& field : fields) file = file != nullptr ? file : field.finer_file();
  for (const Box& slab : file != nullptr ? file->slabs(box) : std::vector{box}) {
    std::array<SubcellField, 3> subcells;
    for (const int n : {0, 1, 2}) {
      if (detailed[n]) subcells[n] = fields[n].subcell(slab);
    }
    const Box rows = slab.clipped(0, slab.lo[0], slab.lo[0] + 1);
    parallel_queue("average", rows.size(), [&](Index row, int worker) {
      CellAverager average(fields, subcells, grid, probes, worker);
      double least = slowest[worker];
      for (Index3 node = rows.point(row); node[0] < slab.hi[0]; ++node[0]) {
        const Index n = box.offset(node);
        const CellAverager::Mean mean =
            average(node, {values[0][n], values[1][n], is_elastic ? values[2][n] : 0});
        for (std::size_t q = 0; q < fields.size(); ++q) values[q][n] = mean.values[q];
        if (is_elastic) solid_share[n] = static_cast<float>(mean.solid_share);
        moments[n] = mean.moments;
        least = std::min(least, mean.velocity);
      }
      slowest[worker] = least;
    });
  }
  for (std::size_t n = 0; n < fields.size(); ++n)
    fields[n].refuse_bad_values(box, values[n], "in the cell of node");

  ModelBlock block = block_of(fields, grid, box, std::move(values));
  block.velocities.min = std::ranges::min(slowest);
  block.solid_share = std::move(solid_share);
  place_thin_layers(block, moments);
  fit_face_densities(block, moments);
  return block;
}

}  // namespace

bool varies_within_cells(const ModelField& field, const Grid& grid) {
  constexpr Index most_cells_probed = 16'384;
  const deck::Formula* const formula = field.formula();
  if (formula == nullptr) return field.finer_file() != nullptr;
  if (formula->may_jump()) return true;
  const SubcellField subcell = field.subcell({});
  const Box cells = computed_nodes(formula->uses_axis, grid, box_of(grid.points));
  const Index3& probes = probes_by_dimensions[std::ranges::count(formula->uses_axis, true)];
  const Index samples = std::min(cells.size(), most_cells_probed);
  for (Index n = 0; n < samples; ++n) {
    const Index first = part_begin(cells.size(), samples, n);
    const Index share = part_begin(cells.size(), samples, n + 1) - first;
    const Index3 node = cells.point(first + static_cast<Index>(scramble(n) % share));
    if (rough_axes(subcell, grid, node, 0, probes) != Axes{}) return true;
  }
  return false;
}

ModelBlock average_model(const Comm& comm, const ModelFields& fields,
                         const std::array<bool, 3>& detailed, const Grid& grid, const Box& nodes) {
  // In parts, the working arrays take less memory than the wavefield will.
  constexpr Index most_nodes_at_once = 1 << 21;
  constexpr Index most_parts = 6;
  const Axes varies = varying_axes(fields);
  const Index3& probes = probes_by_dimensions[std::ranges::count(varies, true)];
  const Index parts =
      std::min(comm.max(divide_up(computed_nodes(varies, grid, nodes).size(), most_nodes_at_once)),
               most_parts);
  ModelBlock block{grid, nodes, huge_vector<double>(nodes.size()),
                   huge_vector<double>(nodes.size())};
  if (fields.size() == 3) {
    block.rigidity = huge_vector<double>(nodes.size());
    block.solid_share.resize(nodes.size());
  }
  for (Index n = 0; n < parts; ++n) {
    const Box part = nodes.part(2, parts, n);
    copy_part(fields[0],
              average_box(fields, detailed, grid, computed_nodes(varies, grid, part), probes), part,
              block);
  }
  return block;
}

}  // namespace ridgepoint::iwave
