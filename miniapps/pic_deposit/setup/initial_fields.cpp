#include "miniapps/pic_deposit/setup/initial_fields.hpp"

#include <cfloat>
#include <limits>
#include <numeric>

#include "miniapps/pic_deposit/setup/charge_fields.hpp"
#include "miniapps/pic_deposit/setup/population.hpp"

namespace ridgepoint::pic {
namespace {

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

double speed_of(const Point& beta) { return std::hypot(beta[0], beta[1], beta[2]); }

/// Weighted by charge, over c.
template <class T>
std::vector<Point> mean_velocities(const Solver<T>& solver) {
  const std::size_t species = solver.problem().config.species.size();
  std::vector<Point> sums(species);
  std::vector<double> charges(species);
  solver.for_each_particle([&](const Tile<T>& tile, Index n) {
    const auto& [offset, u, charge, response] = tile.particles[n];
    const double per_gamma = charge / std::sqrt(plus_square<double>(1, {u[0], u[1], u[2]}));
    for (int a = 0; a < 3; ++a) sums[tile.species[n]][a] += per_gamma * u[a];
    charges[tile.species[n]] += charge;
  });
  solver.problem().comm.reduce_in_place(coordinates(std::span(sums)), MPI_SUM);
  solver.problem().comm.reduce_in_place(std::span(charges), MPI_SUM);
  for (std::size_t s = 0; s < species; ++s) {
    for (double& sum : sums[s]) sum = charges[s] == 0 ? 0 : sum / charges[s];
  }
  return sums;
}

/// The kernels deposit all species together, so those that are `chosen` are told apart by reversing
/// their sign.
template <class T>
std::vector<double> density_of(Solver<T>& solver, const std::function<bool(Index)>& chosen,
                               const std::vector<double>& total) {
  const auto reverse = [&] {
    for (ParticleSet<T>& set : solver.sets()) {
      for (Tile<T>& tile : set.on_host().tiles()) {
        for (Index n = 0; n < tile.size(); ++n) {
          if (chosen(tile.species[n])) tile.particles[n].charge *= -1;
        }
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
        given_(solver.fields().on_host()),
        config_(solver.problem().config),
        comm_(solver.problem().comm),
        fields_of_(solver.problem()),
        velocities_(mean_velocities(solver)),
        total_(copy_to_vector(solver.charge_density())),
        background_(total_.size()),
        density_(density),
        round_off_(std::numeric_limits<T>::epsilon() * (20 + config_.particles_in_a_cell()) *
                   density),
        least_ripple_(std::min(round_off_, 20 * double{FLT_EPSILON} * density)) {}

  InitialFields solve() {
    std::vector<double> missing = total_;  // the charge that has no field yet
    if (config_.window_start) neutralise_plasma(missing);
    const double mean = account_for_net_charge(missing);
    const std::vector<double> divergence = divergence_in_box();
    const Given given = interpret(missing, divergence);
    for (std::size_t n = 0; n < missing.size(); ++n) {
      const double fixed = given.has_fixed_charges
                               ? divergence[n] - (given.has_own_field ? missing[n] - mean : 0)
                               : 0;
      background_[n] += fixed - mean;
      missing[n] += fixed - divergence[n];
    }
    FieldArrays own = add_motion(given, missing);
    if (deck_holds_magnetic_field(own))
      std::fill(own.begin() + 3, own.end(), std::vector<double>());
    if (is_uniform(missing)) {  // so that its round-off does not count against Gauss's law
      for (std::size_t n = 0; n < missing.size(); ++n) background_[n] -= missing[n] - mean;
    } else {
      add_part(missing, {}, {.coulomb = true}, own);
    }
    if (config_.window_start && !config_.open[1] && !config_.open[2]) clear_ahead(own[0]);
    add_to_fields(own);
    if (config_.has_open_axis() && !config_.window_start) solver_.fields().settle_layers();
    std::ranges::copy(background_, solver_.fields().background().host.data());
    solver_.fields().background().to_device();
    return result_;
  }

 private:
  /// What the divergence of the deck's electric field stands for.
  struct Given {
    bool has_own_field = false;      ///< the deck has worked out the particles' field
    bool has_fixed_charges = false;  ///< the rest stays; otherwise it is a flaw, and is removed
  };

  [[nodiscard]] double mean_of(const std::vector<double>& values) const {
    return comm_.sum(static_cast<double>(std::accumulate(values.begin(), values.end(), 0.0L))) /
           static_cast<double>(box_of(config_.ring().points()).size());
  }

  [[nodiscard]] bool is_beam(Index species) const {
    return speed_of(velocities_[species]) > slowest_beam;
  }
  /// Whether fixed charges cancel it, as they will when more of it enters a window.
  [[nodiscard]] bool is_neutralised(Index species) const {
    return config_.window_start && config_.species[species].per_cell > 0 && !is_beam(species);
  }

  void neutralise_plasma(std::vector<double>& charge) {
    const std::vector<double> plasma =
        density_of(solver_, [&](Index species) { return is_neutralised(species); }, total_);
    double most = 0;
    for (std::size_t n = 0; n < charge.size(); ++n) {
      charge[n] -= plasma[n];
      background_[n] -= plasma[n];
      most = std::max(most, std::abs(plasma[n]));
    }
    std::array<bool, 2> has_sign{};
    for (Index s = 0; s < std::ssize(config_.species); ++s)
      has_sign[config_.species[s].charge > 0] |= is_neutralised(s);
    if (comm_.max(most) > 0.01 * density_ || has_sign[0] != has_sign[1])
      result_.notes.emplace_back(
          "plasma enters a moving window without a field, so fixed charges cancel its net charge "
          "where it is loaded; electrons alone thus have immobile ions");
  }

  /// Between periodic sides a beam is a sheet, whose field does not fall off with distance. All of
  /// that field has to lie behind it, or it would act on the plasma before the beam arrives.
  void clear_ahead(std::vector<double>& ex) const {
    if (ex.empty()) return;
    const Ring ring = config_.ring();
    const Index place = ring.cells[0] + ring.margin[0] - 2;
    const Box plane = box_of(ring.cells).with(0, place, place + 1);
    double sum = 0;
    for (const Box& piece : ring.pieces(solver_.problem().partition.own, plane))
      for_each_point(piece, [&](const Index3& at) { sum += ex[solver_.nodes().offset(at)]; });
    const double mean = comm_.sum(sum) / static_cast<double>(plane.size());
    for (double& value : ex) value -= mean;
  }

  /// Returns the mean density that a uniform background has to cancel.
  double account_for_net_charge(const std::vector<double>& charge) {
    const double mean = mean_of(charge);
    const double net = mean * permittivity * config_.cell_volume() *
                       static_cast<double>(box_of(config_.ring().points()).size());
    if (std::abs(mean) > 1e3 * round_off_ && !config_.window_start) {
      result_.notes.push_back(fmt::format(
          "the particles have a net charge of {:.3g} C, {}", net,
          config_.has_open_axis()
              ? "and start with its field, as nothing cancels it in an open box; a neutral plasma "
                "needs ions, which may be immobile"
              : "which a periodic box cannot hold; a fixed, uniform background cancels it, but not "
                "their current"));
    }
    return config_.has_open_axis() ? 0 : mean;
  }

  /// That of the deck's field, with zeros in the margins.
  std::vector<double> divergence_in_box() {
    std::vector<double> divergence = copy_to_vector(solver_.fields().divergence());
    const std::vector<Box> inside = solver_.nodes_inside();
    for_each_point(solver_.nodes(), [&](const Index3& at) {
      if (inside.empty() || !inside.front().contains(at))
        divergence[solver_.nodes().offset(at)] = 0;
    });
    return divergence;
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
  Given interpret(const std::vector<double>& charge, const std::vector<double>& divergence) {
    if (is_uniform(divergence)) return {};
    std::vector<std::string>& notes = result_.notes;
    const auto [given_square, product, own_square] = fields_of_.products(divergence, charge);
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

  void add_part(const std::vector<double>& charge, const Point& beta, ChargeFields::Parts parts,
                FieldArrays& fields) {
    result_.largest_part =
        std::max(result_.largest_part, fields_of_.add(charge, beta, parts, fields));
  }

  /// The fields that the species' motion adds. In an open box a beam's Coulomb field is among them,
  /// and its charge is taken from `missing`, as its copies have to be far off in its own frame.
  FieldArrays add_motion(const Given& given, std::vector<double>& missing) {
    FieldArrays fields;
    for (Index s = 0; s < std::ssize(velocities_); ++s) {
      if (!config_.species[s].may_drift() || speed_of(velocities_[s]) < 1e-12 || is_neutralised(s))
        continue;
      const std::vector<double> own =
          density_of(solver_, [&](Index each) { return each == s; }, total_);
      if (is_uniform(own)) continue;
      const bool coulomb = config_.has_open_axis() && is_beam(s) && !given.has_own_field;
      add_part(own, velocities_[s], {coulomb, !given.has_own_field, true}, fields);
      if (coulomb) std::ranges::transform(missing, own, missing.begin(), std::minus());
    }
    return fields;
  }

  /// A deck that gives the magnetic field of its currents, as for a current sheet, keeps that.
  bool deck_holds_magnetic_field(const FieldArrays& own) {
    const auto varies = [](const Quantity& field) { return !field.is_uniform(); };
    if (own[3].empty() || std::none_of(config_.fields.begin() + 3, config_.fields.end(), varies))
      return false;
    double overlap = 0;
    double own_square = 0;
    for (int c = 3; c < field_components; ++c) {
      std::vector<double> products = component_of<double>(given_, solver_.nodes(), c);
      std::ranges::transform(products, own[c], products.begin(), std::multiplies());
      overlap += mean_of(products);
      std::ranges::transform(own[c], own[c], products.begin(), std::multiplies());
      own_square += mean_of(products);
    }
    if (!holds_own_field(overlap, own_square)) return false;
    result_.notes.emplace_back(
        "fields.magnetic already holds the field of the particles' currents");
    return true;
  }

  void add_to_fields(const FieldArrays& values) {
    if (values[0].empty()) return;
    const Grid<T> fields = solver_.fields().on_host();
    for (int c = 0; c < field_components && !values[c].empty(); ++c) {
      auto value = values[c].begin();
      for_each_point(solver_.nodes(),
                     [&](const Index3& at) { fields[at][c] = T(fields[at][c] + *value++); });
    }
    solver_.fields().put();
  }

  Solver<T>& solver_;
  Grid<T> given_;  ///< the deck's fields, until the particles' are added
  const Config& config_;
  const Comm& comm_;
  ChargeFields fields_of_;
  std::vector<Point> velocities_;
  std::vector<double> total_;  ///< rho / eps0 of all particles
  std::vector<double> background_;
  double density_;
  double round_off_;     ///< of rho / eps0
  double least_ripple_;  ///< many particles in single precision must not hide a real one
  InitialFields result_;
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
