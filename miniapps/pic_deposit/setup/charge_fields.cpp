#include "miniapps/pic_deposit/setup/charge_fields.hpp"

#include <numbers>

#include "common/base/largest.hpp"
#include "miniapps/pic_deposit/kernels/maxwell.hpp"
#include "miniapps/pic_deposit/solver/modes.hpp"

namespace ridgepoint::pic {
namespace {

using Amplitude = std::complex<double>;
using Spectrum = BoxTransform::Values;

/// The product of M over the axes, at most. Each two of them cost one set of transforms.
constexpr Index most_repeats = 48;

Point cross_product(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double dot_product(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// A rank's Fourier modes, with their wave numbers shifted by a `twist` of their spacing.
class Modes {
 public:
  Modes(const Problem& problem, const Point& twist)
      : config_(problem.config), nodes_(box_of(problem.partition.own.extents())) {
    const Box& own = problem.partition.own;
    for (int axis = 0; axis < 3; ++axis) {
      const auto points = static_cast<double>(problem.partition.ranks.points[axis]);
      for (Index n = own.lo[axis]; n < own.hi[axis]; ++n) {
        const double turns = (static_cast<double>(n) + twist[axis]) / points;
        const double phase = 2 * std::numbers::pi * (turns <= 0.5 ? turns : turns - 1);
        const double gain = gain_over_yee(config_.spectral ? config_.spectral->order : 2, phase);
        half_cell_[axis].push_back(std::polar(1.0, phase / 2));
        wavenumber_[axis].push_back(gain * 2 * std::sin(phase / 2) / config_.crossing()[axis]);
        twist_[axis].push_back(
            std::polar(1.0, 2 * std::numbers::pi * twist[axis] * static_cast<double>(n) / points));
      }
    }
  }

  /// Calls `visit(n, K, at)` for every mode whose K is not zero.
  template <class Visit>
  void for_each(Visit visit) const {
    Index n = 0;
    for_each_point(nodes_, [&](const Index3& at) {
      const Point k{wavenumber_[0][at[0]], wavenumber_[1][at[1]], wavenumber_[2][at[2]]};
      if (k != Point{}) visit(n, k, at);
      ++n;
    });
  }

  /// Calls `visit(n, factor)` for each node, with the wave of the twist there.
  template <class Visit>
  void for_each_node(Visit visit) const {
    Index n = 0;
    for_each_point(nodes_, [&](const Index3& at) {
      visit(n++, twist_[0][at[0]] * (twist_[1][at[1]] * twist_[2][at[2]]));
    });
  }

  /// The factor that takes a mode from the nodes to where a component of the fields lies.
  [[nodiscard]] Amplitude stagger(int component, const Index3& at) const {
    Amplitude factor = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (staggered(component, axis)) factor *= half_cell_[axis][at[axis]];
    }
    return factor;
  }

  /// The direction of a field that the solver's curl of E takes as static.
  [[nodiscard]] Point gradient(const Point& k, const Index3& at) const {
    if (!config_.ndfx) return k;
    const double square = std::pow(half_cell_[0][at[0]].imag(), 2);
    return {k[0] * (1 + widening_ * square), k[1] * (1 - square), k[2] * (1 - square)};
  }

 private:
  const Config& config_;
  Box nodes_;
  double widening_ = ndfx_widening(config_.courant()[0]);
  Vector<std::vector<double>> wavenumber_;  ///< K, in 1/m
  Vector<Spectrum> half_cell_;
  Vector<Spectrum> twist_;
};

/// A component of the fields of a mode of unit density, over i. The parts across K are written with
/// cross products, which do not cancel near the speed of light.
double response(int component, const Point& k, const Point& gradient, const Point& beta,
                const ChargeFields::Parts& parts) {
  if (!parts.magnetic) return -gradient[component] / dot_product(gradient, k);
  const double slack = std::max(1 - dot_product(beta, beta), 1e-15);  // 1 / gamma^2
  const double square = dot_product(k, k);
  const Point normal = cross_product(beta, k);
  const double potential = 1 / (slack * square + dot_product(normal, normal));
  if (component >= 3) return -normal[component - 3] * potential;
  const double induced = cross_product(k, normal)[component] * dot_product(beta, k) * potential;
  return ((parts.induced ? induced : 0) - (parts.coulomb ? k[component] : 0)) / square;
}

}  // namespace

ChargeFields::ChargeFields(const Problem& problem)
    : problem_(problem), transform_(problem.comm, problem.partition.ranks) {}

// The longer box should be three times the grid's longest side, as the charge sees it at rest.
// Along a single open axis, only the fields that vary across it have to die away between the
// copies.
Index3 ChargeFields::repeats(const Point& beta) const {
  const Config& config = problem_.config;
  const bool has_one_open_axis = std::ranges::count(config.open, true) == 1;
  Point lengths{INFINITY, INFINITY, INFINITY};
  double wanted = 0;
  double across = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double gamma = 1 / std::sqrt(std::max(1 - beta[axis] * beta[axis], 1e-15));
    const double side = gamma * config.size[axis];
    if (!config.open[axis] && config.cells[axis] > 1) across = std::max(across, side);
    if (!config.open[axis]) continue;
    lengths[axis] = side * static_cast<double>(problem_.partition.ranks.points[axis]) /
                    static_cast<double>(config.cells[axis]);
    wanted = std::max(wanted, has_one_open_axis ? side : 2.9 * lengths[axis]);
  }
  Index3 counts{1, 1, 1};
  for (;;) {
    const Point longer{lengths[0] * counts[0], lengths[1] * counts[1], lengths[2] * counts[2]};
    const auto axis = std::ranges::min_element(longer) - longer.begin();
    if (longer[axis] >= wanted + 1.5 * across ||
        box_of(counts).size() / counts[axis] * (counts[axis] + 1) > most_repeats)
      return counts;
    ++counts[axis];
  }
}

// Opposite twists give complex conjugates, so only the first half of them are taken.
double ChargeFields::add(const std::vector<double>& density, const Point& beta, Parts parts,
                         FieldArrays& fields) const {
  const Box twists = box_of(repeats(beta));
  double most = 0;
  for (Index number = 0; 2 * number < twists.size(); ++number) {
    Point twist{};
    for (int a = 0; a < 3; ++a) {
      if (problem_.config.open[a]) twist[a] = (twists.point(number)[a] + 0.5) / twists.extent(a);
    }
    const double weight = (2 * number + 1 == twists.size() ? 1.0 : 2.0) / twists.size();
    const Modes modes(problem_, twist);
    Spectrum charge(density.size());
    modes.for_each_node([&](Index n, Amplitude wave) { charge[n] = density[n] * std::conj(wave); });
    charge = transform_.forward(std::move(charge));
    for (int c = 0; c < (parts.magnetic ? field_components : 3); ++c) {
      Spectrum values(density.size());
      modes.for_each([&](Index n, const Point& k, const Index3& at) {
        values[n] = Amplitude(0, response(c, k, modes.gradient(k, at), beta, parts)) *
                    modes.stagger(c, at) * charge[n];
      });
      values = transform_.inverse(std::move(values));
      fields[c].resize(density.size());
      modes.for_each_node([&](Index n, Amplitude wave) {
        const double value = (values[n] * wave).real();
        fields[c][n] += weight * value;
        if (c < 3) most = max_abs(most, value);
      });
    }
  }
  return problem_.comm.max(most);
}

Point ChargeFields::products(const std::vector<double>& a, const std::vector<double>& b) const {
  const Spectrum first = transform_.forward({a.begin(), a.end()});
  const Spectrum second = transform_.forward({b.begin(), b.end()});
  Point sums{};
  Modes(problem_, {}).for_each([&](Index n, const Point& k, const Index3& /*at*/) {
    sums[0] += std::norm(first[n]) / dot_product(k, k);
    sums[1] += (first[n] * std::conj(second[n])).real() / dot_product(k, k);
    sums[2] += std::norm(second[n]) / dot_product(k, k);
  });
  problem_.comm.reduce_in_place(std::span<double>(sums), MPI_SUM);
  return sums;
}

}  // namespace ridgepoint::pic
