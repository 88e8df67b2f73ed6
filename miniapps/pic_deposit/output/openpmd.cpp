#include "miniapps/pic_deposit/output/openpmd.hpp"

#include "miniapps/pic_deposit/output/meshes.hpp"
#include "miniapps/pic_deposit/output/observed.hpp"

namespace ridgepoint::pic {
namespace {

/// One patch, which is the whole box.
void write_patch(OpenPmdFile& file, const std::string& path, const Config& config, Index count) {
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
      once(name + "/" + axis_names[a], name == "/offset" ? file.offset()[a] : config.size[a]);
  }
}

template <class T>
void write_species(OpenPmdFile& file, const Solver<T>& solver, Index number) {
  const Config& config = solver.problem().config;
  const Species& species = config.species[number];
  const std::string path = file.base() + "/particles/" + species.name;
  std::vector<double> values;  // double, because a momentum in kg m/s can be too small for a float
  const auto column = [&](const std::string& name, auto value) {
    values.clear();
    for_each_observed(solver, number, [&](const Observed& each) { values.push_back(value(each)); });
    file.column(path + name, values);
  };
  file.writer().group(path);
  column("/weighting", [](const Observed& each) { return each.weight; });
  const Index count = solver.problem().comm.sum(std::ssize(values));
  for (const char* name : {"/position", "/positionOffset", "/momentum"})
    file.writer().group(path + name);
  for (int a = 0; a < 3; ++a) {
    column(std::string("/position/") + axis_names[a],
           [&](const Observed& each) { return each.position[a]; });
    column(std::string("/momentum/") + axis_names[a],
           [&](const Observed& each) { return each.momentum[a] * species.mass * light_speed; });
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
void write_openpmd(const std::filesystem::path& folder, Solver<T>& solver) {
  const Region region("output", Region::Kind::io);
  const Problem& problem = solver.problem();
  OpenPmdFile file(problem, folder / "openpmd", solver.steps_taken());
  write_meshes(file, solver);
  if (problem.config.output_particles && !problem.config.species.empty()) {
    file.writer().ascii_attribute("particlesPath", "particles/", "/");
    file.writer().group(file.base() + "/particles");
    for (Index number = 0; number < std::ssize(problem.config.species); ++number)
      write_species(file, solver, number);
  }
  file.writer().commit();
}

template void write_openpmd(const std::filesystem::path&, Solver<float>&);
template void write_openpmd(const std::filesystem::path&, Solver<double>&);

}  // namespace ridgepoint::pic
