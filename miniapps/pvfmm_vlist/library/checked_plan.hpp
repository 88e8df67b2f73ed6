// What the library's interfaces share: a solver whose input is checked on all ranks together, and
// whose error is measured when that is due. It throws an Error.
#pragma once

#include <memory>
#include <optional>

#include "miniapps/pvfmm_vlist/library/include/ridgepoint/fmm.hpp"
#include "miniapps/pvfmm_vlist/solver/solver.hpp"

namespace ridgepoint::fmm {

/// A caller's array, of which nothing is known to be right.
template <class Value>
struct CallersArray {
  Value* data;
  Index count;
};
using Input = CallersArray<const double>;

class CheckedPlan {
 public:
  CheckedPlan(MPI_Comm comm, const Options& options, Input sources, std::optional<Input> targets);
  ~CheckedPlan();
  CheckedPlan(const CheckedPlan&) = delete;
  CheckedPlan& operator=(const CheckedPlan&) = delete;

  /// After bad input, the plan still has its earlier points.
  void move(Input sources, std::optional<Input> targets);

  /// The outputs have room for this rank's targets.
  void evaluate(Input densities, double* field, double* gradient);

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const Report& report() const { return report_; }
  [[nodiscard]] Index sources() const { return std::ssize(sources_); }
  [[nodiscard]] Index targets() const { return std::ssize(targets_ ? *targets_ : sources_); }

 private:
  void start(MPI_Comm comm);
  [[nodiscard]] std::unique_ptr<Solver> make_solver() const;
  [[nodiscard]] Points points() const;
  [[nodiscard]] ExactSample exact_sample(std::span<const double> densities, Index samples) const;
  [[nodiscard]] bool look_is_due(const ByOutput& gain) const;
  void meet_accuracy(std::span<const double> densities, std::vector<double>& fields);
  std::vector<double> accurate_fields(std::span<const double> densities);

  std::shared_ptr<void> runtime_;
  Comm comm_ = Comm::alone();
  Options options_;
  Method method_;
  std::vector<Point> sources_;
  std::optional<std::vector<Point>> targets_;
  std::unique_ptr<Solver> solver_;  ///< null after a failure in setting it up
  /// The fields' norms over the densities', when the error was last measured.
  std::optional<ByOutput> gain_;
  int unmeasured_ = 0;  ///< evaluations since then
  Report report_;
};

}  // namespace ridgepoint::fmm
