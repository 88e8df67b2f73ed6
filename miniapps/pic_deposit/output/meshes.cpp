#include "miniapps/pic_deposit/output/meshes.hpp"

namespace ridgepoint::pic {
namespace {

/// A rank writes at most so many values in one call, which bounds the copy that it makes.
constexpr Index values_in_a_call = Index{1} << 22U;

template <class T>
class MeshWriter {
 public:
  MeshWriter(OpenPmdFile& file, const Solver<T>& solver, std::optional<int> across)
      : file_(file), solver_(solver), places_(box_of(solver.ring().cells)) {
    for (int axis = 2; axis >= 0; --axis) {
      const Index middle = places_.hi[axis] / 2;
      if (axis == across) places_ = places_.with(axis, middle, middle + 1);
      if (axis != across) axes_.push_back(axis);
    }
    across_ = across.value_or(-1);
  }

  void scalar(const char* name, std::span<const double> values, double scale,
              const Dimension& unit) {
    const Box nodes = solver_.nodes();
    component(path(name), {}, [&](const Index3& at) { return scale * values[nodes.offset(at)]; });
    file_.mesh(path(name), axes_, unit);
  }

  /// Components that are staggered across a slice are averaged onto it.
  void vector(const char* name, const Grid<T>& grid, int first, const Point& scale,
              const Dimension& unit, double lag = 0) {
    file_.writer().group(path(name));
    for (int a = 0; a < 3; ++a) {
      const int c = first + a;
      const auto shift = [&](int axis) { return staggered(c, axis) ? 0.5 : 0; };
      const bool averaged = across_ >= 0 && staggered(c, across_);
      component(path(name) + "/" + axis_names[a], {shift(0), shift(1), shift(2)}, [&](Index3 at) {
        const double value = grid[at][c];
        if (!averaged) return scale[a] * value;
        --at[across_];
        return scale[a] * (value + grid[at][c]) / 2;
      });
    }
    file_.mesh(path(name), axes_, unit, lag);
  }

 private:
  [[nodiscard]] std::string path(const char* name) const {
    return file_.base() + "/meshes/" + name;
  }

  template <class Number>
  [[nodiscard]] std::vector<Number> in_file_order(const std::array<Number, 3>& values) const {
    std::vector<Number> ordered(axes_.size());
    std::ranges::transform(axes_, ordered.begin(), [&](int axis) { return values[axis]; });
    return ordered;
  }

  void component(const std::string& dataset, const Point& position,
                 const std::function<double(const Index3&)>& value) {
    const Problem& problem = solver_.problem();
    const Box& own = problem.partition.own;
    const Ring ring = solver_.ring();
    std::vector<Box> slabs;
    for (const Box& piece : ring.pieces(own, places_)) {
      const Index count = std::min(divide_up(piece.size(), values_in_a_call), piece.extent(2));
      for (Index n = 0; n < count; ++n) slabs.push_back(piece.part(2, count, n));
    }
    slabs.resize(problem.comm.max(std::ssize(slabs)));
    file_.writer().template create<T>(dataset, in_file_order(places_.extents()), "");
    for (const Box& slab : slabs) {
      std::vector<T> values;
      values.reserve(slab.size());
      for_each_point(slab, [&](const Index3& at) { values.push_back(T(value(at))); });
      hdf5::Selection part;
      if (!slab.empty())
        part = {{in_file_order(ring.place(plus(slab.lo, own.lo))), in_file_order(slab.extents())}};
      file_.writer().template fill<T>(dataset, part, values);
    }
    file_.number("unitSI", 1, dataset);
    file_.writer().typed_attribute("position", in_file_order(position), dataset);
  }

  OpenPmdFile& file_;
  const Solver<T>& solver_;
  Box places_;
  std::vector<int> axes_;  ///< of a dataset, slowest first
  int across_ = -1;
};

}  // namespace

template <class T>
void write_meshes(OpenPmdFile& file, Solver<T>& solver, std::optional<int> across) {
  constexpr Dimension charge_density{-3, 0, 1, 1};
  const Config& config = solver.problem().config;
  MeshWriter<T> writer(file, solver, across);
  const Grid<T> fields = solver.fields().on_host();
  writer.vector("E", fields, 0, {1, 1, 1}, {1, 1, -3, -1});
  writer.vector("B", fields, 3, {1 / light_speed, 1 / light_speed, 1 / light_speed},
                {0, 1, -2, -1});
  if (!across) {
    Point current = config.crossing();
    for (double& scale : current) scale *= permittivity / config.dt;
    writer.vector("J", solver.fields().sources_on_host(), 0, current, {-2, 0, 0, 1}, 0.5);
  }
  writer.scalar("rho", copy_to_vector(solver.charge_density()), permittivity, charge_density);
  if (!config.window_start) return;
  writer.scalar("rho_fixed", copy_to_vector(solver.fields().background().device), permittivity,
                charge_density);
}

template void write_meshes(OpenPmdFile&, Solver<float>&, std::optional<int>);
template void write_meshes(OpenPmdFile&, Solver<double>&, std::optional<int>);

}  // namespace ridgepoint::pic
