#include "miniapps/pic_deposit/output/openpmd.hpp"

#include "common/app/build_info.hpp"
#include "common/base/text.hpp"
#include "miniapps/pic_deposit/kernels/shape.hpp"
#include "miniapps/pic_deposit/output/dense.hpp"

namespace ridgepoint::pic {
namespace {

/// Powers of length, mass, time and current.
using Dimension = std::array<double, 4>;

/// The attributes that openPMD asks of its parts. Every call is collective.
class File {
 public:
  File(const Problem& problem, const std::filesystem::path& path, Index step)
      : config_(problem.config),
        writer_(problem.comm, path, "ridgepoint openPMD", 1),
        base_(fmt::format("/data/{}", step)) {
    std::string date = utc_now("%F %T +0000");
    problem.comm.broadcast(date);
    for (const auto& [name, text] : std::initializer_list<std::pair<const char*, std::string>>{
             {"openPMD", "1.1.0"},
             {"basePath", "/data/%T/"},
             {"meshesPath", "meshes/"},
             {"iterationEncoding", "fileBased"},
             {"iterationFormat", "step_%06T.h5"},
             {"author", "unknown"},
             {"software", "Ridgepoint pic_deposit"},
             {"softwareVersion", build_info.version},
             {"date", date}})
      writer_.ascii_attribute(name, text, "/");
    writer_.typed_attribute<std::uint32_t>("openPMDextension", {0}, "/");
    writer_.group("/data");
    writer_.group(base_);
    number("time", static_cast<double>(step) * config_.dt, base_);
    number("dt", config_.dt, base_);
    number("timeUnitSI", 1, base_);
  }

  hdf5::Writer& writer() { return writer_; }
  [[nodiscard]] const std::string& base() const { return base_; }

  void number(const char* name, double value, const std::string& owner) {
    writer_.typed_attribute<double>(name, {value}, owner);
  }

  /// `lag` is in steps.
  void record(const std::string& path, const Dimension& unit, double lag = 0) {
    writer_.typed_attribute<double>("unitDimension", {unit[0], unit[1], unit[2], unit[3], 0, 0, 0},
                                    path);
    number("timeOffset", 0 - lag * config_.dt, path);
  }

  void mesh(const std::string& path, const Dimension& unit, double lag = 0) {
    const Point spacing = config_.spacing();
    record(path, unit, lag);
    writer_.ascii_attribute("geometry", "cartesian", path);
    writer_.ascii_attribute("dataOrder", "C", path);
    writer_.ascii_list_attribute("axisLabels", std::array<std::string, 3>{"z", "y", "x"}, path);
    writer_.typed_attribute<double>("gridSpacing", {spacing[2], spacing[1], spacing[0]}, path);
    writer_.typed_attribute<double>("gridGlobalOffset", {0, 0, 0}, path);
    number("gridUnitSI", 1, path);
  }

  /// Values are those of one real particle. `power` is that of the weight in a macro-particle's.
  void particle_record(const std::string& path, const Dimension& unit, double power,
                       double lag = 0) {
    record(path, unit, lag);
    writer_.typed_attribute<std::uint32_t>("macroWeighted",
                                           {path.ends_with("/weighting") ? 1U : 0U}, path);
    number("weightingPower", power, path);
  }

  void constant(const std::string& path, double value, Index count) {
    writer_.group(path);
    number("value", value, path);
    writer_.typed_attribute("shape", std::vector{static_cast<std::uint64_t>(count)}, path, true);
    number("unitSI", 1, path);
  }

  /// Each rank gives its own part.
  template <class T>
  void column(const std::string& path, const std::vector<T>& values) {
    const Comm& comm = writer_.comm();
    const Index own = std::ssize(values);
    const hdf5::Shape shape{comm.sum(own)};
    writer_.write<T>(path, shape, "", hdf5::select_slab(shape, comm.exscan(own), own), values);
    number("unitSI", 1, path);
  }

 private:
  const Config& config_;
  hdf5::Writer writer_;
  std::string base_;
};

template <class T>
void write_meshes(File& file, Solver<T>& solver) {
  const Problem& problem = solver.problem();
  const Config& config = problem.config;
  const std::string meshes = file.base() + "/meshes";
  const auto component = [&](const std::string& path, auto values, double scale,
                             const std::vector<double>& position) {
    std::vector<T> scaled(values.size());
    std::ranges::transform(values, scaled.begin(), [&](double value) { return T(value * scale); });
    write_field(file.writer(), path, "", dense_part(problem.partition, scaled));
    file.number("unitSI", 1, path);
    file.writer().typed_attribute("position", position, path);
  };
  const auto vector = [&](const char* name, const Grid<T>& grid, int first, const Point& scale) {
    std::string path = meshes + "/" + name;
    file.writer().group(path);
    for (int a = 0; a < 3; ++a) {
      const auto shift = [&](int axis) { return staggered(first + a, axis) ? 0.5 : 0; };
      component(path + "/" + axis_names[a], component_of<T>(grid, solver.nodes(), first + a),
                scale[a], {shift(2), shift(1), shift(0)});
    }
    return path;
  };
  Point current = config.crossing();
  for (double& scale : current) scale *= permittivity / config.dt;
  const Grid<T> fields = solver.fields_on_host();
  file.writer().group(meshes);
  file.mesh(vector("E", fields, 0, {1, 1, 1}), {1, 1, -3, -1});
  file.mesh(vector("B", fields, 3, {1 / light_speed, 1 / light_speed, 1 / light_speed}),
            {0, 1, -2, -1});
  file.mesh(vector("J", solver.sources_on_host(), 0, current), {-2, 0, 0, 1}, 0.5);
  component(meshes + "/rho", copy_to_vector(solver.charge_density()), permittivity, {0, 0, 0});
  file.mesh(meshes + "/rho", {-3, 0, 1, 1});
}

/// One patch, which is the whole box.
void write_patch(File& file, const std::string& path, const Config& config, Index count) {
  const auto once = [&]<class T>(const std::string& name, T value) {
    file.column(path + name, std::vector<T>(file.writer().comm().is_root() ? 1 : 0, value));
  };
  file.writer().group(path);
  once("/numParticles", static_cast<std::uint64_t>(count));
  once("/numParticlesOffset", std::uint64_t{0});
  for (const char* name : {"/numParticles", "/numParticlesOffset"}) file.record(path + name, {});
  for (const std::string name : {"/offset", "/extent"}) {
    file.writer().group(path + name);
    file.record(path + name, {1, 0, 0, 0});
    for (int a = 0; a < 3; ++a)
      once(name + "/" + axis_names[a], name == "/offset" ? 0 : config.size[a]);
  }
}

template <class T>
void write_species(File& file, const Solver<T>& solver, Index number) {
  const Config& config = solver.problem().config;
  const Species& species = config.species[number];
  const std::string path = file.base() + "/particles/" + species.name;
  std::vector<double> values;  // double, because a momentum in kg m/s can be too small for a float
  const auto column = [&](const std::string& name, auto value) {
    values.clear();
    for (const Tile<T>& tile : solver.plasma().tiles()) {
      for (Index n = 0; n < tile.size(); ++n) {
        if (tile.species[n] == number) values.push_back(value(tile, n));
      }
    }
    file.column(path + name, values);
  };
  file.writer().group(path);
  column("/weighting", [&](const Tile<T>& tile, Index n) {
    return tile.particles[n].charge / config.unit_charge(species);
  });
  const Index count = solver.problem().comm.sum(std::ssize(values));
  for (const char* name : {"/position", "/positionOffset", "/momentum"})
    file.writer().group(path + name);
  for (int a = 0; a < 3; ++a) {
    column(std::string("/position/") + axis_names[a], [&](const Tile<T>& tile, Index n) {
      const double cells = solver.plasma().as_migrant(tile, n).cell[a] +
                           (tile.particles[n].offset[a] - home_shift(config.order));
      const double position = (cells < 0 ? cells + config.cells[a] : cells) * config.spacing()[a];
      return position >= config.size[a] ? 0 : position;
    });
    column(std::string("/momentum/") + axis_names[a], [&](const Tile<T>& tile, Index n) {
      return tile.particles[n].momentum[a] * species.mass * light_speed;
    });
    file.constant(path + "/positionOffset/" + axis_names[a], 0, count);
  }
  file.constant(path + "/charge", species.charge, count);
  file.constant(path + "/mass", species.mass, count);
  file.particle_record(path + "/weighting", {}, 1);
  file.particle_record(path + "/position", {1, 0, 0, 0}, 0);
  file.particle_record(path + "/positionOffset", {1, 0, 0, 0}, 0);
  file.particle_record(path + "/momentum", {1, 1, -1, 0}, 1, 0.5);
  file.particle_record(path + "/charge", {0, 0, 1, 1}, 1);
  file.particle_record(path + "/mass", {0, 1, 0, 0}, 1);
  write_patch(file, path + "/particlePatches", config, count);
}

}  // namespace

template <class T>
void write_openpmd(const std::filesystem::path& folder, Solver<T>& solver, Index step) {
  const Region region("output", Region::Kind::io);
  const Problem& problem = solver.problem();
  problem.comm.on_root([&] { std::filesystem::create_directories(folder / "openpmd"); });
  File file(problem, folder / "openpmd" / fmt::format("step_{:06}.h5", step), step);
  write_meshes(file, solver);
  if (problem.config.output_particles && !problem.config.species.empty()) {
    file.writer().ascii_attribute("particlesPath", "particles/", "/");
    file.writer().group(file.base() + "/particles");
    for (Index number = 0; number < std::ssize(problem.config.species); ++number)
      write_species(file, solver, number);
  }
  file.writer().commit();
}

template void write_openpmd(const std::filesystem::path&, Solver<float>&, Index);
template void write_openpmd(const std::filesystem::path&, Solver<double>&, Index);

}  // namespace ridgepoint::pic
