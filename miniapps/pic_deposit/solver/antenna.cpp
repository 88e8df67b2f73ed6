#include "miniapps/pic_deposit/solver/antenna.hpp"

#include <complex>

#include "common/parallel/loops.hpp"
#include "miniapps/pic_deposit/kernels/maxwell.hpp"

namespace ridgepoint::pic {
namespace {

/// In durations from the peak. The envelope is below round-off there.
constexpr double pulse_length = 6.2;

/// An antenna falls silent when a window has left it so many cells behind.
constexpr Index last_place = -3;

/// One axis's factor of a paraxial Gaussian beam, exp(-y^2 / (w0^2 q)) / sqrt(q).
std::vector<Complex> profile_along(const Problem& problem, const Laser& laser, int axis) {
  const Config& config = problem.config;
  const Box& own = problem.partition.own;
  const Index guard = problem.partition.lattice.guard;
  const std::complex<double> q(1, laser.defocus());
  std::vector<Complex> values(2 * (own.extent(axis) + 2 * guard), Complex(1, 0));
  if (!laser.waist || config.cells[axis] == 1) return values;
  for (Index n = 0; n < std::ssize(values); ++n) {
    const Index place = config.ring().place(axis, own.lo[axis] - guard + n / 2);
    const double y =
        (static_cast<double>(place) + (n % 2 == 0 ? 0 : 0.5)) * config.spacing()[axis] -
        config.size[axis] / 2;
    const std::complex<double> value = std::exp(-std::pow(y / *laser.waist, 2) / q) / std::sqrt(q);
    values[n] = Complex(value.real(), value.imag());
  }
  return values;
}

}  // namespace

/// A vector field on one plane of a subdomain, where E_y and E_z lie.
struct Sheet {
  Box nodes;  ///< with the guards
  Complex amplitude;
  Point polarisation;
  const Complex* y_profile;
  const Complex* z_profile;

  [[nodiscard]] KOKKOS_FUNCTION double y(Index j, Index k) const {
    return polarisation[1] * (amplitude * y_profile[2 * j + 1] * z_profile[2 * k]).real();
  }
  [[nodiscard]] KOKKOS_FUNCTION double z(Index j, Index k) const {
    return polarisation[2] * (amplitude * y_profile[2 * j] * z_profile[2 * k + 1]).real();
  }
};

// On the grid of ndfx, c B of a wave is a little larger than its E.
template <class T>
Antenna<T>::Antenna(const Problem& problem, const Laser& laser)
    : problem_(problem),
      laser_(laser),
      node_(std::min<Index>(std::llround(laser.position / problem.config.spacing()[0]),
                            problem.config.cells[0] - 1)),
      profiles_{copy_to_device("profile", profile_along(problem, laser, 1)),
                copy_to_device("profile", profile_along(problem, laser, 2))} {
  const Config& config = problem.config;
  if (!config.ndfx) return;
  const double s = std::sin(std::numbers::pi * config.spacing()[0] / laser.wavelength);
  widening_ = ndfx_widening(config.courant()[0]);
  electric_gain_ = std::sqrt(1 + widening_ * s * s);
}

// It is switched on over the first period, so that a short delay leaves no step in the field.
template <class T>
Complex Antenna<T>::potential(double step, double behind) const {
  const Config& config = problem_.config;
  const double omega = laser_.frequency();
  const double x = (static_cast<double>(node_) - behind) * config.spacing()[0];
  const double time = step * config.dt;
  const double late = time - laser_.delay - (x - laser_.position) / light_speed;
  if (std::abs(late) > pulse_length * laser_.duration) return {};
  const double ramp = std::sin(std::clamp(omega * time / 4, 0.0, std::numbers::pi / 2));
  const double size = laser_.peak_field() / (omega * config.dt) * ramp * ramp *
                      std::exp(-std::pow(late / laser_.duration, 2));
  return {-size * std::sin(omega * late), -size * std::cos(omega * late)};
}

template <class T>
Complex Antenna<T>::electric_change(Index step) const {
  const auto n = static_cast<double>(step);
  return electric_gain_ * problem_.config.courant()[0] *
         (potential(n, 0.5) - potential(n + 1, 0.5));
}

// A curl that reaches across the antenna has to see the pulse on both sides of it, or on neither.
template <class T>
Complex Antenna<T>::magnetic_change(Index step, Index behind) const {
  const auto n = static_cast<double>(step);
  const auto field = [&](double at) { return potential(n - 0.5, at) - potential(n + 0.5, at); };
  const double wide = widening_ / 4;
  return problem_.config.courant()[0] * (behind == 1 ? (1 + 3 * wide) * field(0) - wide * field(-1)
                                                     : -wide * field(behind == 0 ? 1 : 0));
}

template <class T>
std::vector<Sheet> Antenna<T>::sheets(Index step, Index behind, Complex amplitude) const {
  const Ring ring = problem_.config.ring(step);
  const Box& own = problem_.partition.own;
  const Index guard = problem_.partition.lattice.guard;
  const Index place = node_ - ring.shift;
  std::vector<Sheet> found;
  if (amplitude == Complex() || place < last_place) return found;
  for (const Index i : ring.planes(own, guard, place - behind)) {
    found.push_back({box_of(own.extents()).grown(guard).with(0, i, i + 1), amplitude,
                     laser_.polarisation, profiles_[0].data() + 2 * guard,
                     profiles_[1].data() + 2 * guard});
  }
  return found;
}

template <class T>
void Antenna<T>::drive_magnetic(const Grid<T>& fields, Index step) const {
  for (const Index behind : {0, 1, 2})
    for (const Sheet& sheet : sheets(step, behind, 0.5 * magnetic_change(step, behind))) {
      parallel_box(
          "antenna", sheet.nodes, KOKKOS_LAMBDA(const Index3& at) {
            fields[at][4] -= T(sheet.z(at[1], at[2]));
            fields[at][5] += T(sheet.y(at[1], at[2]));
          });
    }
}

template <class T>
void Antenna<T>::add_flows(const Grid<T>& sources, Index step) const {
  const Point crossing = problem_.config.crossing();
  for (const Sheet& sheet : sheets(step, 0, electric_change(step))) {
    parallel_box(
        "antenna", sheet.nodes, KOKKOS_LAMBDA(const Index3& at) {
          sources[at][1] -= T(sheet.y(at[1], at[2]) / crossing[1]);
          sources[at][2] -= T(sheet.z(at[1], at[2]) / crossing[2]);
        });
  }
}

// The divergence of all that the flows have added to E so far.
template <class T>
void Antenna<T>::add_charge(const Grid<T>& sources, Index step) const {
  const Point spacing = problem_.config.spacing();
  const Complex added =
      -electric_gain_ * problem_.config.courant()[0] * potential(static_cast<double>(step), 0.5);
  for (const Sheet& sheet : sheets(step, 0, added)) {
    parallel_box(
        "antenna", intersect(sheet.nodes, box_of(problem_.partition.own.extents())),
        KOKKOS_LAMBDA(const Index3& at) {
          const Index j = at[1];
          const Index k = at[2];
          sources[at][density_component] += T((sheet.y(j, k) - sheet.y(j - 1, k)) / spacing[1] +
                                              (sheet.z(j, k) - sheet.z(j, k - 1)) / spacing[2]);
        });
  }
}

template <class T>
double Antenna<T>::work(const Grid<T>& fields, Index step) const {
  const Config& config = problem_.config;
  const Ring ring = config.ring(step);
  double sum = 0;
  for (const Index behind : {0, 1}) {
    const Complex change =
        behind == 1 ? magnetic_change(step, 0) + magnetic_change(step, 1) + magnetic_change(step, 2)
                    : 0.5 * (electric_change(step - 1) + electric_change(step));
    for (const Sheet& sheet : sheets(step, behind, change)) {
      for (const Box& inside : ring.pieces(problem_.partition.own, box_of(config.cells))) {
        sum += sums_over<1>(
            "antenna", intersect(inside, sheet.nodes),
            KOKKOS_LAMBDA(const Index3& at, Partials<1>& total) {
              const T* const node = fields[at];
              total[0] += sheet.y(at[1], at[2]) * node[behind == 1 ? 5 : 1] +
                          sheet.z(at[1], at[2]) * (behind == 1 ? -node[4] : node[2]);
            })[0];
      }
    }
  }
  return permittivity * config.cell_volume() * sum;
}

template class Antenna<float>;
template class Antenna<double>;

}  // namespace ridgepoint::pic
