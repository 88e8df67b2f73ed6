// The error of an evaluation, measured against exact sums at some of the targets.
#pragma once

#include <vector>

#include "miniapps/pvfmm_vlist/exchange/domain.hpp"
#include "miniapps/pvfmm_vlist/kernels/direct.hpp"
#include "miniapps/pvfmm_vlist/solver/method.hpp"

namespace ridgepoint::fmm {

/// One number for the potential or the velocity, and one for the gradient.
struct ByOutput {
  double value = 0;
  double gradient = 0;

  /// A NaN counts as the larger.
  [[nodiscard]] double larger() const;
};

/// The L2 norm over all ranks, without overflow or underflow. Collective.
double norm(const Comm& comm, std::span<const double> values);
ByOutput norms(const Comm& comm, Quantity quantity, std::span<const double> fields);

/// The sum of each component over all sources. Collective.
Point net_density(const Comm& comm, std::span<const double> densities, int components);

/// error / size, and 0 if there is no error.
inline double relative(double error, double size) { return error == 0 ? 0 : error / size; }

/// A member of part `n` of `parts`. An even stride could fall in step with a grid.
Index random_member(Index count, Index parts, Index n);

/// Direct sums, or Ewald's in a periodic brick, at targets from all through the input. They come
/// from the points as they were given, so that nothing of the tree is in them. All is collective,
/// and every rank gets the same figures.
class ExactSample {
 public:
  /// The points and the densities must outlive it.
  ExactSample(const Comm& comm, const Points& points, const Method& method,
              std::span<const double> densities, Index most_samples, DirectSum sum = plain_sum);

  [[nodiscard]] Index size() const { return std::ssize(positions_); }

  /// Relative, in the L2 norm. The fields are those of all of this rank's targets.
  [[nodiscard]] ByOutput error(std::span<const double> fields) const;

  /// The same, but relative to the field of the densities' magnitudes in open space, if that is
  /// larger. Where sources cancel, the method's error does not.
  [[nodiscard]] ByOutput error_without_cancelling(std::span<const double> fields) const;

  /// "gradient" or "potential" if that is zero while the other is not, or else null. The gradient
  /// is zero at the atoms of a crystal, and the potential between a charge and its mirror image.
  /// Such an output's size is taken from the other's, with the sources' mean distance as the
  /// length.
  [[nodiscard]] const char* vanishing_output() const { return vanishing_output_; }

 private:
  [[nodiscard]] std::vector<double> sampled(std::span<const double> values, Index width) const;
  [[nodiscard]] std::vector<double> exact_fields(std::span<const double> densities,
                                                 bool in_open_space) const;
  [[nodiscard]] ByOutput absolute_error(std::span<const double> fields) const;
  [[nodiscard]] ByOutput sizes_without_cancelling() const;
  void find_vanishing_output();
  [[nodiscard]] double mean_distance() const;

  Comm comm_;
  Points points_;
  Method method_;
  DirectSum sum_;
  std::span<const double> densities_;
  std::vector<Index> own_;  ///< each sample's place among this rank's targets, or -1
  std::vector<Point> positions_;
  std::vector<double> exact_;
  ByOutput sizes_;
  const char* vanishing_output_ = nullptr;
};

}  // namespace ridgepoint::fmm
