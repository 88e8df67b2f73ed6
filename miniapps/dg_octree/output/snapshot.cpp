#include "miniapps/dg_octree/output/snapshot.hpp"

#include <fnmatch.h>
#include <nlohmann/json.hpp>

#include <map>

#include "common/base/json.hpp"
#include "common/io/files.hpp"
#include "common/io/hdf5.hpp"

namespace ridgepoint::dg {
namespace {

constexpr int snapshot_format = 1;
constexpr std::uint8_t vtk_hexahedron = 12;
constexpr Index nodes_at_a_time = 1 << 16;

/// One grid with all ranks' nodes. Each element is cut into hexahedra between its nodes.
class GridWriter {
 public:
  GridWriter(hdf5::Writer& writer, const Solver& solver)
      : writer_(writer),
        solver_(solver),
        mesh_(solver.mesh()),
        n_(solver.problem().basis.n),
        cells_(box_of({n_ - 1, n_ - 1, n_ - 1})) {}

  void write_cells() const {
    const Index nodes = n_ * n_ * n_;
    const Index all_cells = mesh_.total * cells_.size();
    write_number("NumberOfPoints", mesh_.total * nodes);
    write_number("NumberOfCells", all_cells);
    write_number("NumberOfConnectivityIds", 8 * all_cells);
    write<double>("Points", "m", nodes, 3, [&](Index e, auto& values) {
      for (const Point& at : node_positions(solver_.problem(), mesh_.elements[e]))
        values.insert(values.end(), at.begin(), at.end());
    });
    write<Index>("Connectivity", "", 8 * cells_.size(), 1, [&](Index e, auto& values) {
      for_each_point(cells_, [&](const Index3& cell) {
        const Index first = (mesh_.first + e) * nodes + cell[0] + n_ * (cell[1] + n_ * cell[2]);
        for (const Index base : {first, first + n_ * n_})
          values.insert(values.end(), {base, base + 1, base + n_ + 1, base + n_});
      });
    });
    write<std::uint8_t>("Types", "", cells_.size(), 1, [&](Index /*e*/, auto& values) {
      values.insert(values.end(), cells_.size(), vtk_hexahedron);
    });
    write<std::uint8_t>("CellData/level", "", cells_.size(), 1, [&](Index e, auto& values) {
      values.insert(values.end(), cells_.size(), mesh_.elements[e].level);
    });
    const auto starts = [&](Index e, auto& values) {
      for (Index cell = 0; cell < cells_.size(); ++cell)
        values.push_back(8 * ((mesh_.first + e) * cells_.size() + cell));
    };
    write<Index>("Offsets", "", cells_.size(), 1, starts, 1);
    fill_number("Offsets", all_cells, 8 * all_cells);
  }

  void write_fields() const {
    const Problem& problem = solver_.problem();
    const Equation equation = problem.config.equation;
    const ElementValues on_host = solver_.state_on_host();
    for (int c = 0; c < problem.sizes.unknowns; ++c) {
      write<double>("PointData/" + unknown_names(equation)[c], unit_of_unknown(equation, c),
                    n_ * n_ * n_, 1, [&](Index e, auto& values) {
                      const Lane state = on_host[e];
                      for (Index place = c; place < state.count; place += problem.sizes.unknowns)
                        values.push_back(state[place]);
                    });
    }
  }

 private:
  /// `append(element, values)` gives an element's `rows`. Only a few elements' are held at a time.
  template <class T, class Append>
  void write(const std::string& name, const std::string& unit, Index rows, Index columns,
             Append append, Index spare_rows = 0) const {
    hdf5::Shape shape{mesh_.total * rows + spare_rows};
    if (columns > 1) shape.push_back(columns);
    writer_.create<T>("VTKHDF/" + name, shape, unit);
    const Index rounds =
        writer_.comm().max(divide_up(mesh_.size() * n_ * n_ * n_, nodes_at_a_time));
    for (Index round = 0; round < rounds; ++round) {
      const Index first = part_begin(mesh_.size(), rounds, round);
      const Index end = part_begin(mesh_.size(), rounds, round + 1);
      std::vector<T> values;
      for (Index e = first; e < end; ++e) append(e, values);
      writer_.fill<T>("VTKHDF/" + name,
                      hdf5::select_slab(shape, (mesh_.first + first) * rows, (end - first) * rows),
                      values);
    }
  }

  void write_number(const std::string& name, Index value) const {
    writer_.create<Index>("VTKHDF/" + name, {1}, "");
    fill_number(name, 0, value);
  }

  void fill_number(const std::string& name, Index place, Index value) const {
    const std::vector values(writer_.comm().is_root() ? 1 : 0, value);
    writer_.fill<Index>("VTKHDF/" + name, hdf5::select_slab({place + 1}, place, std::ssize(values)),
                        values);
  }

  hdf5::Writer& writer_;
  const Solver& solver_;
  const Mesh& mesh_;
  Index n_;
  Box cells_;
};

}  // namespace

void list_snapshots(const std::filesystem::path& folder, double dt) {
  constexpr std::size_t first_digit = std::string_view("snapshot_").size();
  constexpr std::size_t most_digits = 12;
  std::map<Index, std::string> by_step;
  for (const std::string& name : read_journal(folder)) {
    if (fnmatch("snapshot_+([0-9]).vtkhdf", name.c_str(), FNM_EXTMATCH) == 0 &&
        name.find('.') <= first_digit + most_digits && std::filesystem::exists(folder / name))
      by_step[std::stoll(name.substr(first_digit))] = name;
  }
  Json series{{"file-series-version", "1.0"}};
  for (const auto& [step, name] : by_step)
    series["files"].push_back({{"name", name}, {"time", static_cast<double>(step) * dt}});
  const std::filesystem::path file = folder / "snapshots.vtkhdf.series";
  by_step.empty() ? remove_if_listed(file) : write_text(file, series.dump(1) + "\n");
}

void write_snapshot(const std::filesystem::path& folder, const Solver& solver, Index step,
                    double dt) {
  const Region region("output", Region::Kind::io);
  const Comm& comm = solver.problem().comm;
  hdf5::Writer writer(comm, folder / fmt::format("snapshot_{:06}.vtkhdf", step),
                      "dg_octree snapshot", snapshot_format);
  writer.attribute("time", static_cast<double>(step) * dt);
  writer.attribute("degree", solver.problem().config.degree);
  for (const char* name : {"VTKHDF", "VTKHDF/PointData", "VTKHDF/CellData"}) writer.group(name);
  writer.integer_attribute("Version", std::array<Index, 2>{1, 0}, "VTKHDF");
  writer.ascii_attribute("Type", "UnstructuredGrid", "VTKHDF");
  const GridWriter grid(writer, solver);
  grid.write_cells();
  grid.write_fields();
  writer.commit();
  comm.on_root([&] { list_snapshots(folder, dt); });
}

}  // namespace ridgepoint::dg
