#include "miniapps/pic_deposit/setup/resolution.hpp"

#include <fmt/ranges.h>

#include "miniapps/pic_deposit/setup/time_step.hpp"

namespace ridgepoint::pic {
namespace {

/// A length that the cells along an axis have to resolve.
struct ResolvedLength {
  int axis;
  std::string what;
  double length;
  double minimum;      ///< cells in that length, under which the results are wrong by 10 % or more
  double recommended;  ///< from which they are right to about 2 %
};

// A laser pushes a plasma too weakly by about (k dx)^2 / 2, because its fields are interpolated in
// space and time. In a vacuum only its phase and its diffraction matter.
std::vector<ResolvedLength> needs_of(const Config& config, double plasma) {
  std::vector<ResolvedLength> needs;
  const double minimum = plasma > 0 ? 12 : 8;
  const double recommended = plasma > 0 || !config.ndfx ? 30 : 16;
  bool varies_across = config.lasers.empty();
  for (const Laser& laser : config.lasers) {
    needs.push_back({0, "the laser's wavelength", laser.wavelength, minimum, recommended});
    needs.push_back({0, "the laser's length", light_speed * laser.duration, 5, 10});
    if (!laser.waist) continue;
    varies_across = true;
    const double waist = *laser.waist;
    for (const int axis : {1, 2}) needs.push_back({axis, "the laser's waist", waist, 2, 6});
  }
  if (plasma == 0) return needs;
  const double wavelength = 2 * std::numbers::pi * light_speed / plasma;
  needs.push_back({0, "the plasma wavelength", wavelength, 12, 30});
  for (const int axis : {1, 2}) {
    if (varies_across) needs.push_back({axis, "the plasma wavelength", wavelength, 6, 16});
  }
  return needs;
}

/// So that a deck with just the cells that are asked for is not refused by rounding.
double cells_for(const Config& config, const ResolvedLength& need, double count) {
  return std::ceil(config.size[need.axis] / need.length * count * (1 - 1e-9));
}

}  // namespace

void check_resolution(Job& job, const Config& config, std::span<const Extremes> species) {
  if (!config.is_driven()) return;
  std::vector<ResolvedLength> needs = needs_of(config, plasma_frequency(config, species));
  std::erase_if(needs, [&](const ResolvedLength& need) {
    return need.axis > 0 && config.cells[need.axis] == 1;
  });
  for (const auto count : {&ResolvedLength::minimum, &ResolvedLength::recommended}) {
    const auto worst = std::ranges::max_element(needs, {}, [&](const ResolvedLength& need) {
      return cells_for(config, need, need.*count) / static_cast<double>(config.cells[need.axis]);
    });
    if (worst == needs.end() ||
        cells_for(config, *worst, *worst.*count) <= config.cells[worst->axis])
      continue;
    const auto enough = [&](auto level) {
      Point cells{};
      std::ranges::copy(config.cells, cells.begin());
      for (const ResolvedLength& need : needs)
        cells[need.axis] = std::max(cells[need.axis], cells_for(config, need, need.*level));
      return fmt::format("[{:.0f}]", fmt::join(cells, ", "));
    };
    const std::string found =
        fmt::format("{}, {:.3g} m, has only {:.3g} cells along {}", worst->what, worst->length,
                    worst->length / config.spacing()[worst->axis], axis_names[worst->axis]);
    if (count == &ResolvedLength::minimum) {
      throw config.cells_where.error(
          "{}, so the grid cannot carry it; use {} cells for results within about 2 %, or at least "
          "{}",
          found, enough(&ResolvedLength::recommended), enough(&ResolvedLength::minimum));
    }
    job.warn(fmt::format("{}, which may put the results several per cent off; {} cells avoid that",
                         found, enough(&ResolvedLength::recommended)));
  }
}

// A Gaussian that is cut off at a twentieth of its peak loses 0.7 % of its charge.
void check_beams(const Config& config, std::span<const Extremes> first_box,
                 std::span<const Extremes> ahead) {
  for (std::size_t s = 0; s < ahead.size(); ++s) {
    if (ahead[s].beam_density <= first_box[s].beam_density / 20) continue;
    throw config.species[s].where.error(
        "this species moves along x at over half the speed of light, so it has to start inside the "
        "window, but its density is {:.3g} m^-3 ahead of it; keep it below x = {:g} m, or make the "
        "box longer",
        ahead[s].beam_density, config.size[0]);
  }
}

// Interpolated linearly, a laser's intensity dips between the nodes. Those dips trap particles.
void check_pulses(Job& job, const Config& config) {
  if (config.order == 1 && !config.lasers.empty() && !config.species.empty())
    job.warn(
        "with scheme.shape 1, a laser traps slow particles in their cells, which can wipe out its "
        "wake; use the default of 2");
  for (const Laser& laser : config.lasers) {
    const auto warn = [&](const std::string& text) {
      job.warn(laser.where.error("{}", text).what());
    };
    if (laser.delay < 2 * laser.duration)
      warn(fmt::format(
          "the start cuts off the front of the pulse; a delay of {:.3g} s keeps it whole",
          3 * laser.duration));
    // The window's back reaches the antenna so many durations after the peak.
    const double spare =
        (config.window_start.value_or(INFINITY) + laser.position / light_speed - laser.delay) /
        laser.duration;
    const std::string cure =
        fmt::format("set window.start to at least {:.3g} s, or move the antenna forward",
                    laser.delay + 3 * laser.duration - laser.position / light_speed);
    if (spare < 0)
      throw laser.where.error("the window leaves the antenna behind before the pulse's peak; {}",
                              cure);
    if (spare < 2) warn("the window leaves the antenna behind before the pulse has ended; " + cure);
    const double width = laser.waist.value_or(0) * std::hypot(1, laser.defocus());
    for (const int axis : {1, 2}) {
      if (config.cells[axis] == 1 || config.size[axis] >= 4 * width) continue;
      warn(
          fmt::format("the beam has a radius of {:.3g} m at the antenna, so the box cuts it off; "
                      "make the box at "
                      "least {:.3g} m wide",
                      width, 5 * width));
      break;
    }
  }
}

}  // namespace ridgepoint::pic
