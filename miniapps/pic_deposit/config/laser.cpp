#include "miniapps/pic_deposit/config/laser.hpp"

#include <cmath>

namespace ridgepoint::pic {
namespace {

/// In durations. The pulse then starts at 1e-4 of its peak.
constexpr double default_delay = 3;

double positive_up_to(const deck::Node& node, double most, const char* unit) {
  const double value = node.positive();
  if (value > most) throw node.error("{:g} is too large; give at most {:g}{}", value, most, unit);
  return value;
}

Point read_polarisation(const deck::Node& node) {
  const Point given = node.point();
  const double across = std::hypot(given[1], given[2]);
  if (across == 0 || std::abs(given[0]) > 1e-9 * across)
    throw node.error(
        "a laser travels along x, so its polarisation has to lie across x, such as [0, 1, 0]");
  return {0, given[1] / across, given[2] / across};
}

}  // namespace

deck::Schema laser_keys() {
  return {
      {"lasers", "", "", "A list of laser pulses. An antenna sends each along +x."},
      {"lasers[].wavelength", "m", "", "The wavelength in a vacuum."},
      {"lasers[].a0", "", "",
       "The peak vector potential at the focus, e A / (m_e c). The peak field is a0 m_e c omega / "
       "e."},
      {"lasers[].duration", "s", "",
       "The pulse's vector potential goes as exp(-((t - delay) / duration)^2). The full width at "
       "half maximum "
       "of its intensity is 1.177 times this."},
      {"lasers[].delay", "s", "",
       "The time at which the peak leaves the antenna. The default is 3 durations."},
      {"lasers[].position", "m", "", "The x of the antenna, inside the box. The default is 0."},
      {"lasers[].polarisation", "", "",
       "The direction of the electric field, as a vector across x. The default is [0, 1, 0]."},
      {"lasers[].waist", "m", "",
       "The radius at which the field of a Gaussian beam falls to 1/e, at the focus. The beam runs "
       "along the middle of the box. Without this key, the laser is a plane wave."},
      {"lasers[].focus", "m", "",
       "The x of a Gaussian beam's focus in a vacuum. It may lie outside the box. The default is "
       "the antenna's position."},
  };
}

Laser read_laser(const deck::Node& node, const Index3& cells, const Point& size) {
  if (!node.is_map())
    throw node.mismatch("a laser, such as {wavelength: 8e-7, a0: 1, duration: 2e-14}");
  Laser laser{.wavelength = node["wavelength"].positive(),
              .a0 = positive_up_to(node["a0"], 1e5, ", as a0 is not a field in V/m"),
              .duration = node["duration"].positive(),
              .where = node.location()};
  if (laser.frequency() * laser.duration < 1)
    throw node.error(
        "a pulse of {:g} s is far shorter than one period of a wavelength of {:g} m; give the "
        "duration in seconds and the wavelength in metres",
        laser.duration, laser.wavelength);
  laser.delay = node.has("delay") ? node["delay"].positive() : default_delay * laser.duration;
  if (node.has("position")) laser.position = node["position"].number();
  if (laser.position < 0 || laser.position >= size[0])
    throw node["position"].error("the antenna lies outside the box, which runs from 0 to {} m in x",
                                 size[0]);
  if (node.has("polarisation")) laser.polarisation = read_polarisation(node["polarisation"]);
  if (node.has("waist")) {
    laser.waist = node["waist"].positive();
    if (cells[1] == 1 && cells[2] == 1)
      throw node["waist"].error(
          "a box with one cell along y and z can hold only a plane wave; leave the waist out");
    if (laser.waist < laser.wavelength)
      throw node["waist"].error(
          "a Gaussian beam needs a waist of at least its wavelength, which is {:g} m",
          laser.wavelength);
  } else if (node.has("focus")) {
    throw node["focus"].error("a plane wave has no focus; give a waist too");
  }
  laser.focus = node.has("focus") ? node["focus"].number() : laser.position;
  return laser;
}

}  // namespace ridgepoint::pic
