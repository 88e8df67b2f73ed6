#include "miniapps/pvfmm_vlist/periodic/ewald.hpp"

#include <complex>
#include <vector>

#include "miniapps/pvfmm_vlist/kernels/green.hpp"
#include "miniapps/pvfmm_vlist/operators/matrix.hpp"
#include "miniapps/pvfmm_vlist/tree/tiling.hpp"

namespace ridgepoint::fmm {
namespace {

using Phasor = std::complex<double>;

constexpr Index sources_at_once = 512;

/// Without the checks for infinities that the library's product makes.
Phasor times(const Phasor& a, const Phasor& b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// The kernel less its smooth part. That comes from a table over r^2, by cubic interpolation, which
/// is five times as fast as erf and exp.
class ShortPart {
 public:
  ShortPart(const EwaldSplit& split, double reach, double tolerance, double gap)
      : least_r2_(gap * gap), steps_per_r2_(split.alpha * split.alpha / std::pow(tolerance, 0.25)) {
    const auto steps = static_cast<Index>(reach * reach * steps_per_r2_);
    for (Index n = 0; n < steps + 4; ++n)
      smooth_.push_back(split.smooth(std::sqrt(static_cast<double>(n) / steps_per_r2_)));
  }

  /// A source on its target contributes nothing, so there only the smooth part is taken away.
  [[nodiscard]] Isotropic operator()(double r2) const {
    const double place = r2 * steps_per_r2_;
    const auto first = static_cast<Index>(place);
    const double t = place - static_cast<double>(first);
    const double low = t * (t - 1) / 2;
    const double high = (t - 2) * (t - 3) / 2;
    constexpr double third = 1.0 / 3;
    const std::array weights{(1 - t) * high * third, t * high, (3 - t) * low,
                             (t - 2) * low * third};
    const double inverse = r2 > least_r2_ ? 1 / std::sqrt(r2) : 0;
    Isotropic kernel{inverse, inverse * inverse * inverse};
    for (int n = 0; n < 4; ++n) {
      kernel.a -= weights[n] * smooth_[first + n].a;
      kernel.b -= weights[n] * smooth_[first + n].b;
    }
    return kernel;
  }

 private:
  double least_r2_;  ///< up to which two points coincide
  double steps_per_r2_;
  std::vector<Isotropic> smooth_;
};

void add_short_pair(Quantity quantity, const Isotropic& kernel, const Point& d,
                    const double* density, double* field) {
  if (quantity == Quantity::velocity) {
    const double along = density[0] * d[0] + density[1] * d[1] + density[2] * d[2];
    for (int axis = 0; axis < 3; ++axis)
      field[axis] += kernel.a * density[axis] + kernel.b * along * d[axis];
    return;
  }
  field[0] += kernel.a * *density;
  for (int axis = 0; axis < 3 && quantity == Quantity::potential_and_gradient; ++axis)
    field[1 + axis] -= kernel.b * *density * d[axis];
}

/// Every image within `reach` of a target. The sources that have one are picked out first, without
/// a branch.
void add_short_parts(Quantity quantity, const Point& period, const ShortPart& short_part,
                     double reach, const Point& target, const Sources& sources, double* field) {
  Box images;
  Point per_length{};
  for (int axis = 0; axis < 3; ++axis) {
    images.lo[axis] = -std::llround(reach / period[axis]);
    images.hi[axis] = 1 - images.lo[axis];
    per_length[axis] = 1 / period[axis];
  }
  std::array<std::pair<Point, Index>, sources_at_once> near;
  Index count = 0;
  for (Index n = 0; n < std::ssize(sources.positions); ++n) {
    const auto nearest = [&](int axis) {
      const double d = target[axis] - sources.positions[n][axis];
      return d - period[axis] * std::rint(d * per_length[axis]);
    };
    const Point d{nearest(0), nearest(1), nearest(2)};
    near[count] = {d, n};
    count += squared_length(d) < reach * reach ? 1 : 0;
  }
  std::array<double, 4> sums{};
  for_each_point(images, [&](const Index3& image) {
    const Point shift{period[0] * static_cast<double>(image[0]),
                      period[1] * static_cast<double>(image[1]),
                      period[2] * static_cast<double>(image[2])};
    for (const auto& [nearest, n] : std::span(near).first(count)) {
      const Point d = shifted(nearest, shift);
      if (const double r2 = squared_length(d); r2 < reach * reach) {
        add_short_pair(quantity, short_part(r2), d,
                       sources.densities + n * density_components(quantity), sums.data());
      }
    }
  });
  for (int c = 0; c < field_components(quantity); ++c) field[c] += sums[c];
}

/// The Fourier series of the smooth part, for the modes with x >= 0. The others are their
/// conjugates.
class FourierSeries {
 public:
  FourierSeries(Quantity quantity, const Point& period, double highest_wavenumber)
      : quantity_(quantity), components_(density_components(quantity)), period_(period) {
    for (int axis = 0; axis < 3; ++axis) {
      base_[axis] = 2 * std::numbers::pi / period[axis];
      last_[axis] = static_cast<Index>(highest_wavenumber / base_[axis]);
    }
    for_each_point({{0, -last_[1], 0}, {last_[0] + 1, last_[1] + 1, 1}}, [&](const Index3& mode) {
      if (squared_length(wave_vector(mode)) <= highest_wavenumber * highest_wavenumber)
        columns_.push_back(mode);
    });
    factors_ = Matrix(2 * std::ssize(columns_), 2 * (last_[2] + 1) * components_);
  }

  /// The structure factors. A wave is a product of one in x and y and one in z, so the sum over
  /// the sources is a product of two matrices.
  void add_sources(const Sources& sources) {
    const Index count = std::ssize(sources.positions);
    const Index batch = std::min<Index>(count, 64);
    Matrix across(factors_.rows, batch);
    Matrix along(factors_.columns, batch);
    for (Index first = 0; first < count; first += batch) {
      std::ranges::fill(along.values, 0.0);
      for (Index n = first; n < std::min(first + batch, count); ++n) {
        find_waves(sources.positions[n]);
        double* value = &across(0, n - first);
        for (const Index3& column : columns_) {
          const Phasor wave = wave_across(column);
          *value++ = wave.real();
          *value++ = wave.imag();
        }
        value = &along(0, n - first);
        for (const Phasor& wave : waves_[2]) {
          for (int c = 0; c < components_; ++c) {
            *value++ = wave.real() * sources.densities[n * components_ + c];
            *value++ = wave.imag() * sources.densities[n * components_ + c];
          }
        }
      }
      add_outer_products(across, along, factors_);
    }
  }

  void add_fields(const EwaldSplit& split, std::span<const Point> targets, double* fields) {
    const int width = field_components(quantity_);
    std::vector<Phasor> amplitudes;
    for (Index column = 0; column < std::ssize(columns_); ++column) {
      for (Index z = -last_[2]; z <= last_[2]; ++z) {
        const auto of_mode = amplitudes_of(split, column, z);
        amplitudes.insert(amplitudes.end(), of_mode.begin(), of_mode.begin() + width);
      }
    }
    for (const Point& target : targets) {
      find_waves(target);
      const Phasor* amplitude = amplitudes.data();
      for (const Index3& column : columns_) {
        std::array<Phasor, 4> sums{};
        for (Index z = -last_[2]; z <= last_[2]; ++z) {
          for (int c = 0; c < width; ++c) sums[c] += times(*amplitude++, wave(2, z));
        }
        for (int c = 0; c < width; ++c) fields[c] += times(sums[c], wave_across(column)).real();
      }
      fields += width;
    }
  }

 private:
  [[nodiscard]] Point wave_vector(const Index3& mode) const {
    return {base_[0] * static_cast<double>(mode[0]), base_[1] * static_cast<double>(mode[1]),
            base_[2] * static_cast<double>(mode[2])};
  }

  void find_waves(const Point& at) {
    for (int axis = 0; axis < 3; ++axis) {
      const Phasor step = std::polar(1.0, base_[axis] * at[axis]);
      waves_[axis].assign(last_[axis] + 1, 1);
      for (Index n = 1; n <= last_[axis]; ++n) waves_[axis][n] = times(waves_[axis][n - 1], step);
    }
  }

  /// exp(i k x), after find_waves().
  [[nodiscard]] Phasor wave(int axis, Index mode) const {
    return mode < 0 ? std::conj(waves_[axis][-mode]) : waves_[axis][mode];
  }
  [[nodiscard]] Phasor wave_across(const Index3& mode) const {
    return times(waves_[0][mode[0]], wave(1, mode[1]));
  }

  /// Of each component of the field.
  [[nodiscard]] std::array<Phasor, 4> amplitudes_of(const EwaldSplit& split, Index column,
                                                    Index z) const {
    const Point k = wave_vector({columns_[column][0], columns_[column][1], z});
    const Isotropic kernel = split.fourier(squared_length(k));
    const double weight = (k[0] > 0 ? 2 : 1) / (period_[0] * period_[1] * period_[2]);
    std::array<Phasor, 3> factor{};  // the sum of density x exp(-i k x)
    Phasor along = 0;
    for (int c = 0; c < components_; ++c) {
      const auto part = [&](Index sine) {
        const double* const values =
            &factors_(2 * column, 2 * (std::abs(z) * components_ + c) + sine);
        return Phasor(values[0], values[1]);
      };
      factor[c] = weight * std::conj(part(0) + Phasor(0, z < 0 ? -1 : 1) * part(1));
      along += k[c] * factor[c];
    }
    std::array<Phasor, 4> result{kernel.a * factor[0]};
    for (int axis = 0; axis < 3; ++axis) {
      if (split.stokes) result[axis] = kernel.a * factor[axis] + kernel.b * k[axis] * along;
      if (!split.stokes) result[1 + axis] = Phasor(0, k[axis]) * result[0];
    }
    return result;
  }

  Quantity quantity_;
  int components_;
  Point period_;
  Point base_{};  ///< the lowest wavenumber on each axis
  Index3 last_{};
  std::vector<Index3> columns_;  ///< the modes in x and y
  Matrix factors_;  ///< rows [column][real, imaginary], columns [z][component][cosine, sine]
  std::array<std::vector<Phasor>, 3> waves_;
};

}  // namespace

void ewald_sum(Quantity quantity, const Point& period, double tolerance,
               std::span<const Point> targets, const Sources& sources, double* fields) {
  if (targets.empty() || sources.positions.empty()) return;
  // Both parts end where their exponent is -depth^2. The reach balances their costs, which are
  // counted in the time that one source takes for one mode.
  constexpr double short_pair_cost = 120;
  constexpr double target_cost = 10;
  const double depth = std::sqrt(-std::log(tolerance));
  const auto m = static_cast<double>(targets.size());
  const auto n = static_cast<double>(sources.positions.size());
  const double modes_per_reach = std::pow(2 * depth * depth / std::numbers::pi, 3);
  const double share_of_volume =
      std::sqrt(modes_per_reach * (n + target_cost * m) * density_components(quantity) /
                (4 * short_pair_cost * n * m));
  const double reach = std::cbrt(share_of_volume * period[0] * period[1] * period[2]);
  const EwaldSplit split{quantity == Quantity::velocity, depth / reach};

  const ShortPart short_part(split, reach, tolerance, wrapping_error * std::ranges::max(period));
  for (Index first = 0; first < std::ssize(sources.positions); first += sources_at_once) {
    const Sources part{sources.positions.subspan(
                           first, std::min(sources_at_once, std::ssize(sources.positions) - first)),
                       sources.densities + first * density_components(quantity)};
    for (Index t = 0; t < std::ssize(targets); ++t) {
      add_short_parts(quantity, period, short_part, reach, targets[t], part,
                      fields + t * field_components(quantity));
    }
  }
  FourierSeries series(quantity, period, 2 * split.alpha * depth);
  series.add_sources(sources);
  series.add_fields(split, targets, fields);
}

}  // namespace ridgepoint::fmm
