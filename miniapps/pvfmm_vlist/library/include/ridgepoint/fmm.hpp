// Ridgepoint's fast multipole method, for C++20. docs/fmm_library.md is its manual.
//
//   ridgepoint::fmm::Plan plan(MPI_COMM_WORLD, positions, {.gradient = true, .accuracy = 1e-8});
//   const ridgepoint::fmm::Fields fields = plan.evaluate(charges);
//
// With d the vector from a source to a target, and r its length:
//
//   laplace   potential = sum of  q / (4 pi r)
//   stokes    velocity  = sum of  (f / r + (f . d) d / r^3) / (8 pi viscosity)
//
// A source that lies exactly on a target contributes nothing to it.
#pragma once

#include <mpi.h>

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace ridgepoint::fmm {

enum class Kernel { laplace, stokes };

/// All ranks must give the same.
struct Options {
  Kernel kernel = Kernel::laplace;
  bool gradient = false;   ///< of the Laplace potential
  double accuracy = 1e-6;  ///< the relative error of each output, in the L2 norm over all targets
  double viscosity = 1;
  /// The sides of a periodic box with conducting boundaries. Points outside it are wrapped.
  std::optional<std::array<double, 3>> periodic{};
  /// Whether to measure the error against exact sums, and to raise the order if it is too large.
  bool verify = true;
};

/// At this rank's targets, in their order. Those that were not asked for are empty.
struct Fields {
  std::vector<double> potential;
  std::vector<double> gradient;  ///< x, y and z for one target after another
  std::vector<double> velocity;  ///< likewise
};

/// What is known about the last evaluation. It is the same on all ranks.
struct Report {
  int order = 0;
  double error = 0;  ///< of the worst output, when it was last measured; NaN if it never was
  /// The sum of the charges, in x, or of the forces. In a periodic box, a uniform background has
  /// balanced it.
  std::array<double, 3> net_density{};
};

/// A tree and operators for some points. Each rank brings its own points, as x, y and z for one
/// after another, and may bring none. They are copied.
///
/// All but report() is collective, the destructor too. An error is thrown on all ranks:
/// std::invalid_argument for bad input, std::range_error if the accuracy cannot be reached, and
/// std::runtime_error for any other.
class Plan {
 public:
  using Numbers = std::span<const double>;

  /// For fields at the sources. With MPI_COMM_NULL it runs in this process, and needs no MPI_Init.
  Plan(MPI_Comm comm, Numbers sources, const Options& options = {});

  /// For fields at other targets.
  Plan(MPI_Comm comm, Numbers sources, Numbers targets, const Options& options);

  Plan(Plan&& other) noexcept;
  Plan& operator=(Plan&& other) noexcept;
  ~Plan();

  /// For one charge, or the three components of one force, at each of this rank's sources.
  Fields evaluate(Numbers densities);

  /// Takes new points, of any number. The order and the operators are kept.
  void move(Numbers sources);
  void move(Numbers sources, Numbers targets);

  [[nodiscard]] Report report() const;

 private:
  std::unique_ptr<class CheckedPlan> plan_;
};

}  // namespace ridgepoint::fmm
