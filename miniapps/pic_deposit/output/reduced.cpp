#include "miniapps/pic_deposit/output/reduced.hpp"

#include "miniapps/pic_deposit/output/meshes.hpp"
#include "miniapps/pic_deposit/output/observed.hpp"

namespace ridgepoint::pic {
namespace {

constexpr Index position_bins = 256;
constexpr Index momentum_bins = 128;
constexpr Index energy_bins = 256;

/// Equal bins. Values beyond the ends count in the outer ones.
struct Bins {
  double lo = 0;
  double hi = 0;
  Index count = 0;

  [[nodiscard]] Index of(double value) const {
    const auto bins = static_cast<double>(count);
    return static_cast<Index>(clamped((value - lo) / (hi - lo) * bins, 0.0, bins - 1));
  }
  [[nodiscard]] std::vector<double> edges() const {
    std::vector<double> values(count + 1);
    for (Index n = 0; n <= count; ++n)
      values[n] = std::lerp(lo, hi, static_cast<double>(n) / static_cast<double>(count));
    return values;
  }
};

/// For u_x, u_y, u_z and gamma - 1. They span all particles of the species.
template <class T>
std::array<Bins, 4> momentum_bins_of(const Solver<T>& solver, Index species) {
  std::array<double, 8> ends;  // the largest, and then minus the smallest
  ends.fill(-INFINITY);
  for_each_observed(solver, species, [&](const Observed& particle) {
    for (int n = 0; n < 4; ++n) {
      const double value = n < 3 ? particle.momentum[n] : particle.kinetic();
      ends[n] = std::max(ends[n], value);
      ends[4 + n] = std::max(ends[4 + n], -value);
    }
  });
  solver.problem().comm.reduce_in_place(std::span<double>(ends), MPI_MAX);
  std::array<Bins, 4> bins;
  for (int n = 0; n < 4; ++n) {
    const double hi = std::isfinite(ends[n]) ? ends[n] : 0;
    const double lo = n < 3 && std::isfinite(ends[n]) ? -ends[4 + n] : 0;
    const double room = 0.01 * std::max({hi - lo, 1e-6 * std::abs(hi), 1e-20});
    bins[n] = {n < 3 ? lo - room : 0, hi + room, n < 3 ? momentum_bins : energy_bins};
  }
  return bins;
}

template <class T>
void write_histograms(OpenPmdFile& file, const Solver<T>& solver, Index number) {
  const Problem& problem = solver.problem();
  const Species& species = problem.config.species[number];
  const std::string path = file.base() + "/histograms/" + species.name;
  const auto write = [&](const std::string& name, const hdf5::Shape& shape, const char* unit,
                         const std::vector<double>& values) {
    const bool is_root = problem.comm.is_root();
    file.writer().write<double>(path + "/" + name, shape, unit,
                                is_root ? hdf5::select_all(shape) : hdf5::Selection(),
                                is_root ? values : std::vector<double>());
  };
  const std::array<Bins, 4> momenta = momentum_bins_of(solver, number);
  Vector<Bins> positions;
  std::array<std::vector<double>, 4> counts;
  counts[3].resize(energy_bins);
  for (int a = 0; a < 3; ++a) {
    positions[a] = {file.offset()[a], file.offset()[a] + problem.config.size[a], position_bins};
    counts[a].resize(momentum_bins * position_bins);
  }
  for_each_observed(solver, number, [&](const Observed& particle) {
    for (int a = 0; a < 3; ++a)
      counts[a][momenta[a].of(particle.momentum[a]) * position_bins +
                positions[a].of(particle.position[a])] += particle.weight;
    counts[3][momenta[3].of(particle.kinetic())] += particle.weight;
  });
  for (std::vector<double>& each : counts) problem.comm.reduce_in_place(std::span(each), MPI_SUM);

  file.writer().group(path);
  for (int a = 0; a < 3; ++a) {
    const char axis = axis_names[a];
    write(fmt::format("{0}_u{0}", axis), {momentum_bins, position_bins}, "1", counts[a]);
    write(fmt::format("{}_edges", axis), {position_bins + 1}, "m", positions[a].edges());
    write(fmt::format("u{}_edges", axis), {momentum_bins + 1}, "1", momenta[a].edges());
  }
  const double rest_energy = species.mass * light_speed * light_speed / elementary_charge;
  write("energy", {energy_bins}, "1", counts[3]);
  write("energy_edges", {energy_bins + 1}, "eV",
        Bins{0, momenta[3].hi * rest_energy, energy_bins}.edges());
}

}  // namespace

template <class T>
void write_reduced(const std::filesystem::path& folder, Solver<T>& solver, int slice_axis) {
  const Region region("reduced", Region::Kind::io);
  const std::vector<Species>& species = solver.problem().config.species;
  OpenPmdFile file(solver.problem(), folder / "reduced", solver.steps_taken());
  write_meshes(file, solver, slice_axis);
  file.writer().group(file.base() + "/histograms");
  for (Index number = 0; number < std::ssize(species); ++number) {
    if (!species[number].immobile) write_histograms(file, solver, number);
  }
  file.writer().commit();
}

template void write_reduced(const std::filesystem::path&, Solver<float>&, int);
template void write_reduced(const std::filesystem::path&, Solver<double>&, int);

}  // namespace ridgepoint::pic
