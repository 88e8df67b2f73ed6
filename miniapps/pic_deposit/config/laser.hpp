// A laser pulse that an antenna sends along +x.
#pragma once

#include <numbers>
#include <optional>

#include "common/base/constants.hpp"
#include "common/deck/deck.hpp"

namespace ridgepoint::pic {

/// At the antenna, its vector potential goes as exp(-((t - delay) / duration)^2). SI units.
struct Laser {
  double wavelength = 0;
  double a0 = 0;  ///< the peak of e A / (m_e c), at the focus
  double duration = 0;
  double delay = 0;
  double position = 0;          ///< of the antenna
  Point polarisation{0, 1, 0};  ///< a unit vector across x
  std::optional<double> waist;  ///< without it, a plane wave
  double focus = 0;
  deck::Location where;

  [[nodiscard]] double frequency() const { return 2 * std::numbers::pi * light_speed / wavelength; }
  [[nodiscard]] double peak_field() const {
    return a0 * electron_mass * light_speed * frequency() / elementary_charge;
  }
  /// The distance from the focus to the antenna, in Rayleigh lengths.
  [[nodiscard]] double defocus() const {
    return waist ? (position - focus) * wavelength / (std::numbers::pi * *waist * *waist) : 0;
  }
};

/// V/m; 0 without any.
inline double strongest_laser(std::span<const Laser> lasers) {
  return lasers.empty() ? 0 : std::ranges::max(lasers, {}, &Laser::peak_field).peak_field();
}

deck::Schema laser_keys();

/// For a box of so many `cells` and this `size`.
Laser read_laser(const deck::Node& node, const Index3& cells, const Point& size);

}  // namespace ridgepoint::pic
