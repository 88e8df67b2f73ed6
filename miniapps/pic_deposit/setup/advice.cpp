#include "miniapps/pic_deposit/setup/advice.hpp"

#include <cmath>
#include <numbers>

namespace ridgepoint::pic {
namespace {

/// In a step; a frequency is then 1 or 2 % wrong.
constexpr double longest_quiet_phase = 0.5;

/// In cells a step. Single precision rounds a move to 6e-8 of a cell, which is 1 % of this.
constexpr double least_single_move = 3e-6;

/// Aliases heat a plasma whose cells are longer than pi Debye lengths (Birdsall and Langdon). If
/// that comes to much, the check of the energy fails. A cold plasma is meant to be so.
void advise_on_cells(Job& job, const Config& config, const Species& kind, const Extremes& found) {
  for (int axis = 0; axis < 3; ++axis) {
    const double length = found.debye_length[axis];
    const double cell = config.spacing()[axis];
    if (config.cells[axis] == 1 || cell <= std::numbers::pi * length) continue;
    job.warn(
        fmt::format("the Debye length of '{}', {:.3g} m, is not resolved by cells of {:.3g} m, so "
                    "the grid may heat it; use cells of at most {:.3g} m",
                    kind.name, length, cell, 3 * length));
    return;
  }
}

}  // namespace

void advise(Job& job, const Config& config, std::span<const Extremes> species) {
  const auto advise_on_phase = [&](const std::string& motion, const char* symbol, double phase) {
    if (phase <= longest_quiet_phase) return;
    job.warn(
        fmt::format("{} is barely resolved: {} dt is {:.3g}, which puts its frequency off by "
                    "over 1 %; the default step avoids that",
                    motion, symbol, phase));
  };
  for (std::size_t s = 0; s < species.size(); ++s) {
    const Species& kind = config.species[s];
    advise_on_phase(fmt::format("the gyration of '{}'", kind.name), "omega_c",
                    species[s].gyration * config.dt);
    advise_on_cells(job, config, kind, species[s]);
  }
  advise_on_phase("the plasma period", "omega_p", config.plasma_phase);
}

void require_visible_moves(const Job& job, const Config& config, std::span<const Extremes> species,
                           double electric) {
  // A field acts for the whole run, or until the plasma has swung back.
  const double steps = std::min(static_cast<double>(config.steps), 1 / config.plasma_phase);
  double fastest = 0;
  for (std::size_t s = 0; s < species.size(); ++s) {
    if (species[s].density == 0) continue;
    const double kick = 2 * std::abs(config.response(config.species[s])) * electric;
    fastest = std::max(fastest, species[s].momentum + kick * steps);
  }
  const double move = fastest * std::ranges::max(config.courant());
  if (config.single && move > 0 && move < least_single_move) {
    throw job.comm().shared(job.deck()["scheme"]["precision"].error(
        "the fastest particles move only {:.2g} of a cell in a step, which single precision cannot "
        "follow; use double precision",
        move));
  }
}

void advise_on_gauss(Job& job, const Config& config, std::span<const Check> checks) {
  const auto gauss = std::ranges::find(checks, "gauss_law", &Check::name);
  if (gauss == checks.end() || gauss->limit < 0.01 || config.species.empty()) return;
  job.warn(
      fmt::format("numerical errors in the fields may reach {:.2g} of the charge density, so "
                  "passing the gauss_law check says little{}",
                  gauss->limit, config.single ? "; use double precision" : ""));
}

}  // namespace ridgepoint::pic
