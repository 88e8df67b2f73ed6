#include "miniapps/pic_deposit/output/beams.hpp"

#include <fmt/ranges.h>

#include "common/io/files.hpp"
#include "miniapps/pic_deposit/output/observed.hpp"

namespace ridgepoint::pic {
namespace {

/// x, y, z, u_y, u_z and the kinetic energy in eV.
using Coordinates = std::array<double, 6>;

/// The columns from `particles` on. The moments are taken about the means, in a second pass,
/// because a thin beam far from the origin would otherwise lose its digits.
template <class T>
std::array<double, BeamLog::width - 2> measure(const Solver<T>& solver, Index number) {
  const Problem& problem = solver.problem();
  const Species& species = problem.config.species[number];
  const double rest_energy = species.mass * light_speed * light_speed;
  const double least = problem.config.reduced.value_or(ReducedConfig{}).beam_energy;
  const auto sum = [&](auto terms) {
    std::array<double, 8> sums{};
    for_each_observed(solver, number, [&](const Observed& particle) {
      const double energy = rest_energy * particle.kinetic();
      if (energy < least) return;
      const auto& [x, u, weight] = particle;
      const auto values =
          terms(Coordinates{x[0], x[1], x[2], u[1], u[2], energy / elementary_charge}, weight);
      std::ranges::transform(sums, values, sums.begin(), std::plus{});
    });
    problem.comm.reduce_in_place(std::span<double>(sums), MPI_SUM);
    return sums;
  };
  std::array<double, 8> means = sum([](const Coordinates& q, double w) {
    return std::array{w * q[0], w * q[1], w * q[2], w * q[3], w * q[4], w * q[5], w, 1.0};
  });
  const double weight = means[6];
  const double count = means[7];
  if (weight == 0) return {};
  for (int n = 0; n < 6; ++n) means[n] /= weight;
  const auto [xx, yy, zz, uyuy, uzuz, spread, yuy, zuz] = sum([&](Coordinates q, double w) {
    for (int n = 0; n < 6; ++n) q[n] -= means[n];
    w /= weight;
    return std::array{w * q[0] * q[0], w * q[1] * q[1], w * q[2] * q[2], w * q[3] * q[3],
                      w * q[4] * q[4], w * q[5] * q[5], w * q[1] * q[3], w * q[2] * q[4]};
  });
  const auto root = [](double square) { return std::sqrt(std::max(square, 0.0)); };
  return {count,
          weight * species.charge,
          means[5],
          root(spread),
          means[0],
          root(xx),
          root(yy),
          root(zz),
          root(yy * uyuy - yuy * yuy),
          root(zz * uzuz - zuz * zuz)};
}

}  // namespace

template <class T>
void BeamLog::add(const Solver<T>& solver) {
  const std::vector<Species>& species = solver.problem().config.species;
  const auto step = static_cast<double>(solver.steps_taken());
  if (!rows.empty() && rows.end()[-width] == step) return;
  for (Index number = 0; number < std::ssize(species); ++number) {
    if (species[number].immobile) continue;
    rows.insert(rows.end(), {step, static_cast<double>(number)});
    std::ranges::copy(measure(solver, number), std::back_inserter(rows));
  }
}

void BeamLog::write(const std::filesystem::path& folder, const Config& config) const {
  if (rows.empty()) return;
  std::string text =
      "step,time_s,species,particles,charge_C,energy_eV,energy_spread_eV,x_m,size_x_m,size_y_m,"
      "size_z_m,emittance_y_m,emittance_z_m\n";
  for (auto row = rows.begin(); row != rows.end(); row += width) {
    text += fmt::format("{:.0f},{:.16e},{},{:.0f},{:.16e}\n", row[0], row[0] * config.dt,
                        config.species.at(static_cast<std::size_t>(row[1])).name, row[2],
                        fmt::join(row + 3, row + width, ","));
  }
  write_text(folder / "beams.csv", text);
}

template void BeamLog::add(const Solver<float>&);
template void BeamLog::add(const Solver<double>&);

}  // namespace ridgepoint::pic
