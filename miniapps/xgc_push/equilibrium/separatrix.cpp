#include "miniapps/xgc_push/equilibrium/separatrix.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/base/constants.hpp"
#include "miniapps/xgc_push/kernels/magnetic.hpp"

namespace ridgepoint::xgc {
namespace {

constexpr int rays = 1024;
constexpr double between_rays = 2 * std::numbers::pi / rays;
constexpr double bulge_margin = 1.001;  ///< for the edge's bulge between two rays

/// The ray before an angle, and the share of the way to the next.
std::pair<int, double> ray_of(double angle) {
  const double place = angle / between_rays;
  const double whole = std::floor(place);
  return {(static_cast<int>(whole) % rays + rays) % rays, place - whole};
}

}  // namespace

Separatrix::Separatrix(const Equilibrium& equilibrium)
    : low(equilibrium.axis), high(equilibrium.axis), equilibrium_(equilibrium) {
  for (int n = 0; n <= rays; ++n) {
    radii_.push_back(trace(n * between_rays));
    const Place at = along(n * between_rays, bulge_margin * radii_.back());
    low = {std::min(low.r, at.r), std::min(low.z, at.z)};
    high = {std::max(high.r, at.r), std::max(high.z, at.z)};
  }
}

Place Separatrix::along(double angle, double distance) const {
  const Place axis = equilibrium_.axis;
  return {axis.r + distance * std::cos(angle), axis.z + distance * std::sin(angle)};
}

double Separatrix::crossing(double angle, double flux, double inside, double outside) const {
  for (int n = 0; n < 40; ++n) {
    const double middle = (inside + outside) / 2;
    (equilibrium_.normalised_flux(along(angle, middle)) < flux ? inside : outside) = middle;
  }
  return inside;
}

/// A ray that passes an X-point may see the flux turn back just short of 1.
double Separatrix::trace(double angle) const {
  const Equilibrium& e = equilibrium_;
  const double step = 1e-3 / std::hypot(std::cos(angle) / (e.high.r - e.low.r),
                                        std::sin(angle) / (e.high.z - e.low.z));
  double before = 0;
  for (int n = 1;; ++n) {
    const Place at = along(angle, n * step);
    const double flux = e.normalised_flux(at);
    if (flux >= 1) return crossing(angle, 1, (n - 1) * step, n * step);
    if (!e.covers(at) || (before > 0.9 && flux < before)) return (n - 1) * step;
    before = flux;
  }
}

bool Separatrix::encloses(Place at) const {
  if (!(equilibrium_.normalised_flux(at) < 1)) return false;
  const double r = at.r - equilibrium_.axis.r;
  const double z = at.z - equilibrium_.axis.z;
  const int ray = ray_of(std::atan2(z, r)).first;
  return std::hypot(r, z) <= bulge_margin * std::max(radii_[ray], radii_[ray + 1]);
}

Place Separatrix::point(double level, double angle) const {
  const auto [ray, share] = ray_of(angle);
  const double edge = std::lerp(radii_[ray], radii_[ray + 1], share);
  // A file's axis is never quite its map's, so the flux there is not quite 0.
  const double flux = std::lerp(equilibrium_.normalised_flux(equilibrium_.axis), 1, level * level);
  return along(angle, level < 1 ? crossing(angle, flux, 0, edge) : level * edge);
}

template <class Term>
double Separatrix::integrate(double level, Term term) const {
  double sum = 0;
  Place from = point(level, 0);
  for (int n = 1; n <= rays; ++n) {
    const Place to = point(level, n * between_rays);
    const Place middle{(from.r + to.r) / 2, (from.z + to.z) / 2};
    sum += term(flux_at(equilibrium_, middle), middle.r, to.r - from.r, to.z - from.z);
    from = to;
  }
  return sum;
}

/// Anticlockwise in (R, Z) goes round -phi.
double Separatrix::current(double level) const {
  const double circulation =
      integrate(level, [](const Flux<double>& psi, double r, double dr, double dz) {
        return (psi.r * dz - psi.z * dr) / r;
      });
  return -circulation * permittivity * light_speed * light_speed;
}

/// A field line advances by B_phi dl / (R B_poloidal) in phi.
double Separatrix::safety_factor(double level) const {
  const double angle =
      integrate(level, [&](const Flux<double>& psi, double r, double dr, double dz) {
        return toroidal_at(equilibrium_, psi.value).f * std::hypot(dr, dz) /
               (r * std::hypot(psi.r, psi.z));
      });
  return std::abs(angle) / (2 * std::numbers::pi);
}

}  // namespace ridgepoint::xgc
