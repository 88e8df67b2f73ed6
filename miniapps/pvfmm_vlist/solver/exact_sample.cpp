#include "miniapps/pvfmm_vlist/solver/exact_sample.hpp"

#include <cmath>

#include "common/base/hash.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/pvfmm_vlist/operators/matrix.hpp"
#include "miniapps/pvfmm_vlist/periodic/ewald.hpp"

namespace ridgepoint::fmm {
namespace {

/// Of every `stride`-th run of `count` values, from `first` on.
double norm_of_columns(const Comm& comm, std::span<const double> values, std::size_t first,
                       std::size_t count, std::size_t stride) {
  const auto for_each = [&](auto visit) {
    for (std::size_t row = first; row < values.size(); row += stride) {
      for (std::size_t n = 0; n < count; ++n) visit(values[row + n]);
    }
  };
  double largest = 0;
  for_each([&](double value) { largest = std::max(largest, std::abs(value)); });
  largest = comm.max(largest);
  const double unit = largest > 0 ? std::ldexp(1.0, -std::max(std::ilogb(largest), -1000)) : 1;
  double sum = 0;
  for_each([&](double value) { sum += (value * unit) * (value * unit); });
  return std::sqrt(comm.sum(sum)) / unit;
}

/// Changes the unit of length by a power of two, to keep the squares in range, and returns it.
int normalise(const Comm& comm, std::vector<Point>& sources, std::vector<Point>& targets,
              std::optional<Point>& period) {
  double largest = period ? std::ranges::max(*period) : 0;
  for (auto* points : {&sources, &targets}) {
    for (Point& at : *points) {
      for (int axis = 0; axis < 3; ++axis) {
        if (period) at[axis] = std::fmod(at[axis], (*period)[axis]);
        largest = std::max(largest, std::abs(at[axis]));
      }
    }
  }
  largest = comm.max(largest);
  const int exponent = largest > 0 ? std::ilogb(largest) : 0;
  for (auto* points : {&sources, &targets}) {
    for (double& x : coordinates(std::span(*points))) x = std::ldexp(x, -exponent);
  }
  for (int axis = 0; axis < 3 && period; ++axis)
    (*period)[axis] = std::ldexp((*period)[axis], -exponent);
  return exponent;
}

/// In parts that stay in the cache.
void open_sum(DirectSum sum, Quantity quantity, std::span<const Point> targets,
              const Sources& sources, double* fields) {
  constexpr Index in_cache = 4096;
  const Index count = std::ssize(sources.positions);
  for (Index first = 0; first < count; first += in_cache) {
    const Sources part{sources.positions.subspan(first, std::min(in_cache, count - first)),
                       sources.densities + first * density_components(quantity)};
    sum(quantity, targets, {&part, 1}, fields);
  }
}

}  // namespace

double ByOutput::larger() const { return std::isnan(value) || value > gradient ? value : gradient; }

double norm(const Comm& comm, std::span<const double> values) {
  return norm_of_columns(comm, values, 0, 1, 1);
}

ByOutput norms(const Comm& comm, Quantity quantity, std::span<const double> fields) {
  if (quantity != Quantity::potential_and_gradient) return {norm(comm, fields)};
  return {norm_of_columns(comm, fields, 0, 1, 4), norm_of_columns(comm, fields, 1, 3, 4)};
}

Point net_density(const Comm& comm, std::span<const double> densities, int components) {
  Point sums{};
  for (int c = 0; c < components; ++c) {
    long double sum = 0;
    for (std::size_t n = c; n < densities.size(); n += components) sum += densities[n];
    sums[c] = static_cast<double>(sum);
  }
  comm.reduce_in_place(std::span<double>(sums), MPI_SUM);
  return sums;
}

Index random_member(Index count, Index parts, Index n) {
  const Index first = part_begin(count, parts, n);
  return first + static_cast<Index>(scramble(n) % (part_begin(count, parts, n + 1) - first));
}

ExactSample::ExactSample(const Comm& comm, const Points& points, const Method& method,
                         std::span<const double> densities, Index most_samples, DirectSum sum)
    : comm_(comm), points_(points), method_(method), sum_(sum), densities_(densities) {
  const std::span<const Point> targets = points.targets.value_or(points.sources);
  const Index first = comm.exscan(std::ssize(targets));
  const Index total = comm.sum(std::ssize(targets));
  own_.resize(std::min(most_samples, total));
  for (Index n = 0; n < std::ssize(own_); ++n) {
    const Index own = random_member(total, std::ssize(own_), n) - first;
    own_[n] = own >= 0 && own < std::ssize(targets) ? own : -1;
  }
  positions_.resize(own_.size());
  std::ranges::copy(sampled(coordinates(targets), 3), coordinates(std::span(positions_)).begin());
  exact_ = exact_fields(densities, false);
  sizes_ = norms(Comm::alone(), method.quantity, exact_);
  if (method.quantity == Quantity::potential_and_gradient) find_vanishing_output();
}

void ExactSample::find_vanishing_output() {
  constexpr double rounding_of_files = 1e-5;  // by which a crystal's atoms may miss their places
  const double length = mean_distance();
  if (length == 0) return;
  if (sizes_.gradient < rounding_of_files * sizes_.value / length) {
    sizes_.gradient = sizes_.value / length;
    vanishing_output_ = "gradient";
  } else if (sizes_.value < rounding_of_files * sizes_.gradient * length) {
    // That also holds in tight clusters, where nothing cancels.
    const double whole = sizes_without_cancelling().value;
    if (sizes_.value > 1e-12 * whole) return;
    sizes_.value = std::min(whole, sizes_.gradient * length);
    vanishing_output_ = "potential";
  }
}

ByOutput ExactSample::sizes_without_cancelling() const {
  std::vector<double> magnitudes(densities_.size());
  std::ranges::transform(densities_, magnitudes.begin(), [](double x) { return std::abs(x); });
  return norms(Comm::alone(), method_.quantity, exact_fields(magnitudes, true));
}

/// If the sources filled the brick, or a cube around them and the targets.
double ExactSample::mean_distance() const {
  const auto [least, most] = bounds_of(comm_, points_);
  double side = method_.period ? std::ranges::max(*method_.period) : 0;
  for (int axis = 0; axis < 3 && !method_.period; ++axis)
    side = std::max(side, most[axis] - least[axis]);
  return side / std::cbrt(static_cast<double>(comm_.sum(std::ssize(points_.sources))));
}

std::vector<double> ExactSample::sampled(std::span<const double> values, Index width) const {
  std::vector<double> rows(own_.size() * width);
  for (Index n = 0; n < std::ssize(own_); ++n) {
    if (own_[n] >= 0) std::copy_n(&values[own_[n] * width], width, &rows[n * width]);
  }
  comm_.reduce_in_place(std::span(rows), MPI_SUM);
  return rows;
}

std::vector<double> ExactSample::exact_fields(std::span<const double> densities,
                                              bool in_open_space) const {
  const Quantity quantity = method_.quantity;
  std::vector<Point> sources(points_.sources.begin(), points_.sources.end());
  std::vector<Point> targets = positions_;
  std::optional<Point> period = method_.period;
  const int exponent = normalise(comm_, sources, targets, period);
  const double tolerance =
      std::max(std::min(method_.usual_error(), method_.accuracy.value_or(1)) / 1e3, 1e-15);

  const int components = field_components(quantity);
  const Index shares = thread_count();
  std::vector fields(shares, std::vector<double>(targets.size() * components));
  const SerialBlas serial;
  parallel_tasks("exact_fields", shares, [&](Index n) {
    const Index begin = part_begin(std::ssize(sources), shares, n);
    const Index end = part_begin(std::ssize(sources), shares, n + 1);
    const Sources own{std::span(sources).subspan(begin, end - begin),
                      densities.data() + begin * density_components(quantity)};
    if (period && !in_open_space) {
      ewald_sum(quantity, *period, tolerance, targets, own, fields[n].data());
    } else {
      open_sum(sum_, quantity, targets, own, fields[n].data());
    }
  });
  std::vector<double>& sums = fields[0];
  for (Index n = 1; n < shares; ++n)
    std::ranges::transform(sums, fields[n], sums.begin(), std::plus());
  comm_.reduce_in_place(std::span(sums), MPI_SUM);
  for (Index n = 0; n < std::ssize(sums); ++n) {
    const int lengths = length_power(quantity, static_cast<int>(n % components));
    sums[n] = std::ldexp(sums[n] * method_.prefactor(), -lengths * exponent);
  }
  return std::move(sums);
}

ByOutput ExactSample::absolute_error(std::span<const double> fields) const {
  std::vector<double> errors = sampled(fields, field_components(method_.quantity));
  std::ranges::transform(errors, exact_, errors.begin(), std::minus());
  return norms(Comm::alone(), method_.quantity, errors);
}

ByOutput ExactSample::error(std::span<const double> fields) const {
  const ByOutput errors = absolute_error(fields);
  return {relative(errors.value, sizes_.value), relative(errors.gradient, sizes_.gradient)};
}

ByOutput ExactSample::error_without_cancelling(std::span<const double> fields) const {
  const ByOutput sizes = sizes_without_cancelling();
  const ByOutput errors = absolute_error(fields);
  return {relative(errors.value, std::max(sizes.value, sizes_.value)),
          relative(errors.gradient, std::max(sizes.gradient, sizes_.gradient))};
}

}  // namespace ridgepoint::fmm
