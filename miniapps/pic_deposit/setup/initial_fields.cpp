#include "miniapps/pic_deposit/setup/initial_fields.hpp"

#include <cfloat>
#include <limits>
#include <numbers>
#include <numeric>

#include "miniapps/pic_deposit/exchange/box_transform.hpp"
#include "miniapps/pic_deposit/kernels/boris.hpp"

namespace ridgepoint::pic {
namespace {

using Amplitude = std::complex<double>;
using Spectrum = std::vector<Amplitude>;

/// A divergence that makes up less than this share of the deck's electric field is a flaw, as in a
/// roughly focused pulse. The error of such a pulse is its wavelength over pi times its waist.
constexpr double largest_flaw = 0.3;

/// A smaller change is no more than the grid's own error, and is not mentioned.
constexpr double least_change_noted = 1e-3;

/// Whether the deck's field holds the particles' own, given the product of the two and the square
/// of the latter. Other parts of the deck's field are at right angles to it, and do not count.
bool holds_own_field(double product, double own_square) {
  return std::abs(product - own_square) < largest_flaw * own_square;
}

Point cross_product(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double dot_product(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// A rank's Fourier modes.
class Modes {
 public:
  explicit Modes(const Problem& problem) : own_(problem.partition.own) {
    const Config& config = problem.config;
    for (int axis = 0; axis < 3; ++axis) {
      const Index points = config.cells[axis];
      const std::vector<Wave> all = waves(config, axis, points);
      for (Index n = own_.lo[axis]; n < own_.hi[axis]; ++n) {
        const Amplitude shift = std::polar(1.0, std::numbers::pi * static_cast<double>(n) / points);
        half_cell_[axis].push_back(2 * n <= points ? shift : -shift);
        wavenumber_[axis].push_back((Amplitude(all[n].derivative.real(), all[n].derivative.imag()) /
                                     half_cell_[axis].back())
                                        .imag() /
                                    (light_speed * config.dt));
      }
    }
  }

  /// Calls `visit(n, K, at)` for every mode but the mean. `at` is for stagger().
  template <class Visit>
  void for_each(Visit visit) const {
    Index n = 0;
    for_each_point(box_of(own_.extents()), [&](const Index3& at) {
      const Point k{wavenumber_[0][at[0]], wavenumber_[1][at[1]], wavenumber_[2][at[2]]};
      if (k != Point{}) visit(n, k, at);
      ++n;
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

 private:
  Box own_;
  Vector<std::vector<double>> wavenumber_;  ///< K, in 1/m
  Vector<Spectrum> half_cell_;
};

/// Weighted by charge, over c.
template <class T>
std::vector<Point> mean_velocities(const Solver<T>& solver) {
  const std::size_t species = solver.problem().config.species.size();
  std::vector<Point> sums(species);
  std::vector<double> charges(species);
  for (const Tile<T>& tile : solver.plasma().tiles()) {
    for (Index n = 0; n < tile.size(); ++n) {
      const auto& [offset, u, charge, response] = tile.particles[n];
      const double per_gamma = charge / std::sqrt(plus_square<double>(1, {u[0], u[1], u[2]}));
      for (int a = 0; a < 3; ++a) sums[tile.species[n]][a] += per_gamma * u[a];
      charges[tile.species[n]] += charge;
    }
  }
  solver.problem().comm.reduce_in_place(coordinates(std::span(sums)), MPI_SUM);
  solver.problem().comm.reduce_in_place(std::span(charges), MPI_SUM);
  for (std::size_t s = 0; s < species; ++s) {
    for (double& sum : sums[s]) sum = charges[s] == 0 ? 0 : sum / charges[s];
  }
  return sums;
}

/// The kernels deposit all species together, so this one is told apart by reversing its sign.
template <class T>
std::vector<double> density_of(Solver<T>& solver, Index species, const std::vector<double>& total) {
  const auto reverse = [&] {
    for (Tile<T>& tile : solver.plasma().tiles()) {
      for (Index n = 0; n < tile.size(); ++n) {
        if (tile.species[n] == species) tile.particles[n].charge *= -1;
      }
    }
  };
  reverse();
  std::vector<double> density = copy_to_vector(solver.charge_density());
  reverse();
  for (std::size_t n = 0; n < density.size(); ++n) density[n] = (total[n] - density[n]) / 2;
  return density;
}

template <class T>
class SelfFields {
 public:
  SelfFields(Solver<T>& solver, double density)
      : solver_(solver),
        given_(solver.fields_on_host()),
        config_(solver.problem().config),
        comm_(solver.problem().comm),
        transform_(comm_, solver.problem().partition.ranks),
        modes_(solver.problem()),
        round_off_(std::numeric_limits<T>::epsilon() * (20 + config_.particles_in_a_cell()) *
                   density),
        least_ripple_(std::min(round_off_, 20 * double{FLT_EPSILON} * density)) {}

  InitialFields solve() {
    const std::vector<double> charge = copy_to_vector(solver_.charge_density());
    const std::vector<double> divergence = copy_to_vector(solver_.divergence());
    const double mean = mean_of(charge);
    InitialFields result{std::vector<double>(charge.size(), -mean)};
    if (std::abs(mean) > 1e3 * round_off_) {
      result.notes.push_back(fmt::format(
          "the particles have a net charge of {:.3g} C, which a periodic box cannot hold; a fixed, "
          "uniform background cancels it, but not their current",
          mean * permittivity * config_.size[0] * config_.size[1] * config_.size[2]));
    }
    std::vector<double> missing = charge;
    const Given given = interpret(charge, divergence, result.notes);
    for (std::size_t n = 0; n < charge.size(); ++n) {
      const double fixed = given.has_fixed_charges
                               ? divergence[n] - (given.has_own_field ? charge[n] - mean : 0)
                               : 0;
      result.background[n] += fixed;
      missing[n] += fixed - divergence[n];
    }
    if (is_uniform(missing)) {  // so that its round-off does not count against Gauss's law
      std::ranges::transform(divergence, charge, result.background.begin(), std::minus());
    } else {
      add_coulomb_field(transform_.forward(missing));
    }
    const std::vector<Point> velocities = mean_velocities(solver_);
    for (Index s = 0; s < std::ssize(velocities); ++s) {
      if (!config_.species[s].may_drift() || dot_product(velocities[s], velocities[s]) < 1e-24)
        continue;
      const std::vector<double> own = density_of(solver_, s, charge);
      if (!is_uniform(own)) add_motion(transform_.forward(own), velocities[s], given);
    }
    write_fields(result.notes);
    return result;
  }

 private:
  /// What the divergence of the deck's electric field stands for.
  struct Given {
    bool has_own_field = false;      ///< the deck has worked out the particles' field
    bool has_fixed_charges = false;  ///< the rest stays; otherwise it is a flaw, and is removed
  };

  [[nodiscard]] double mean_of(const std::vector<double>& values) const {
    return comm_.sum(static_cast<double>(std::accumulate(values.begin(), values.end(), 0.0L))) /
           static_cast<double>(box_of(config_.cells).size());
  }

  [[nodiscard]] bool is_uniform(const std::vector<double>& values) const {
    const auto [least, most] = std::ranges::minmax(values);
    return comm_.max(most) - comm_.min(least) <= least_ripple_;
  }

  /// The mean square of the deck's E, apart from its uniform part.
  [[nodiscard]] double variance_of_given() const {
    double sum = 0;
    for (int c = 0; c < 3; ++c) {
      std::vector<double> values = component_of<double>(given_, solver_.nodes(), c);
      const double mean = mean_of(values);
      for (double& value : values) value = (value - mean) * (value - mean);
      sum += mean_of(values);
    }
    return sum;
  }

  /// Compares the curl-free fields that go with the two: their products, averaged over the box.
  Given interpret(const std::vector<double>& charge, const std::vector<double>& divergence,
                  std::vector<std::string>& notes) const {
    if (is_uniform(divergence)) return {};
    const Spectrum of_charge = transform_.forward(charge);
    const Spectrum of_field = transform_.forward(divergence);
    std::array<double, 3> sums{};
    modes_.for_each([&](Index n, const Point& k, const Index3& /*at*/) {
      sums[0] += std::norm(of_field[n]) / dot_product(k, k);
      sums[1] += (of_field[n] * std::conj(of_charge[n])).real() / dot_product(k, k);
      sums[2] += std::norm(of_charge[n]) / dot_product(k, k);
    });
    comm_.reduce_in_place(std::span<double>(sums), MPI_SUM);
    const auto [given_square, product, own_square] = sums;
    const bool has_own = !is_uniform(charge) && holds_own_field(product, own_square);
    if (has_own) notes.emplace_back("fields.electric already holds the particles' own field");
    const double rest = given_square + (has_own ? own_square - 2 * product : 0);
    const double share = std::sqrt(std::max(rest, 0.0) / variance_of_given());
    if (share > largest_flaw) {
      notes.emplace_back(
          "fields.electric has a divergence that the particles do not account for; it is kept, as "
          "the field of fixed charges");
    } else if (share > least_change_noted) {
      notes.push_back(
          fmt::format("fields.electric has been changed by {:.2g} %, so that it obeys Gauss's law",
                      100 * share));
    }
    return {has_own, share > largest_flaw};
  }

  void add(int component, Index n, const Index3& at, Amplitude amplitude) {
    fields_[component][n] += Amplitude(0, 1) * modes_.stagger(component, at) * amplitude;
  }

  void make_room(int components) {
    for (int c = 0; c < components; ++c) fields_[c].resize(solver_.nodes().size());
  }

  void add_coulomb_field(const Spectrum& charge) {
    make_room(3);
    modes_.for_each([&](Index n, const Point& k, const Index3& at) {
      for (int a = 0; a < 3; ++a) add(a, n, at, -k[a] / dot_product(k, k) * charge[n]);
    });
  }

  /// The parts across K. They are written with cross products, which do not cancel near the speed
  /// of light.
  void add_motion(const Spectrum& charge, const Point& beta, Given given) {
    make_room(field_components);
    const double slack = std::max(1 - dot_product(beta, beta), 1e-15);  // 1 / gamma^2
    modes_.for_each([&](Index n, const Point& k, const Index3& at) {
      const Point normal = cross_product(beta, k);
      const Point across = cross_product(k, normal);
      const Amplitude potential =
          charge[n] / (slack * dot_product(k, k) + dot_product(normal, normal));
      const double along = given.has_own_field ? 0 : dot_product(beta, k) / dot_product(k, k);
      for (int a = 0; a < 3; ++a) {
        add(a, n, at, across[a] * along * potential);
        add(3 + a, n, at, -normal[a] * potential);
      }
    });
  }

  /// A deck that gives the magnetic field of its currents, as for a current sheet, keeps that.
  void write_fields(std::vector<std::string>& notes) {
    std::array<std::vector<double>, field_components> values;
    double overlap = 0;
    double own_square = 0;
    for (int c = 0; c < field_components && !fields_[c].empty(); ++c) {
      values[c] = transform_.inverse(std::move(fields_[c]));
      if (c < 3) continue;
      std::vector<double> products = component_of<double>(given_, solver_.nodes(), c);
      std::ranges::transform(products, values[c], products.begin(), std::multiplies());
      overlap += mean_of(products);
      std::ranges::transform(values[c], values[c], products.begin(), std::multiplies());
      own_square += mean_of(products);
    }
    const auto varies = [](const Quantity& field) { return !field.is_uniform(); };
    const bool has_own_b = std::any_of(config_.fields.begin() + 3, config_.fields.end(), varies) &&
                           holds_own_field(overlap, own_square);
    if (has_own_b)
      notes.emplace_back("fields.magnetic already holds the field of the particles' currents");
    for (int c = 0; c < (has_own_b ? 3 : field_components) && !values[c].empty(); ++c) {
      auto value = values[c].begin();
      for_each_point(solver_.nodes(),
                     [&](const Index3& at) { given_[at][c] = T(given_[at][c] + *value++); });
    }
    solver_.put_fields();
  }

  Solver<T>& solver_;
  Grid<T> given_;  ///< the deck's fields, to which the particles' are added
  const Config& config_;
  const Comm& comm_;
  BoxTransform transform_;
  Modes modes_;
  double round_off_;     ///< of rho / eps0
  double least_ripple_;  ///< many particles in single precision must not hide a real one
  std::array<Spectrum, field_components> fields_;  ///< E and c B; empty while they are zero
};

}  // namespace

template <class T>
InitialFields add_self_fields(Solver<T>& solver, double density) {
  const Region region("initial_fields");
  return SelfFields<T>(solver, density).solve();
}

template InitialFields add_self_fields(Solver<float>&, double);
template InitialFields add_self_fields(Solver<double>&, double);

}  // namespace ridgepoint::pic
