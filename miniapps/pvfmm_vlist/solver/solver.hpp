// An FMM that reaches an accuracy and whose points can move. The library's plans and the miniapp
// are both thin users of it.
#pragma once

#include <functional>
#include <memory>

#include "miniapps/pvfmm_vlist/solver/exact_sample.hpp"
#include "miniapps/pvfmm_vlist/solver/fmm.hpp"

namespace ridgepoint::fmm {

/// All but the accessors is collective.
class Solver {
 public:
  /// The points must last until they are moved, and the variant as long as the solver.
  Solver(Comm comm, const Points& points, const Method& method, const Variant& variant);

  /// Builds a new tree. It keeps the order and the operators.
  void move(const Points& points);

  /// As long as the `fields` are too far from the `exact` ones for the accuracy, this sets up a
  /// more exact method and has them evaluated again. Returns their last error.
  using EvaluateAgain = std::function<void(int earlier_order, double earlier_error)>;
  ByOutput meet_accuracy(const ExactSample& exact, const std::vector<double>& fields,
                         const EvaluateAgain& evaluate_again);

  [[nodiscard]] const Method& method() const { return method_; }
  [[nodiscard]] const Points& points() const { return points_; }
  [[nodiscard]] Fmm& fmm() { return *fmm_; }

  /// Of the last tree and its operators, on the slowest rank.
  [[nodiscard]] double setup_seconds() const { return setup_seconds_; }

 private:
  Comm comm_;
  Points points_;
  Method method_;
  const Variant& variant_;
  std::shared_ptr<Operators> operators_;
  std::unique_ptr<Fmm> fmm_;
  double setup_seconds_ = 0;
};

}  // namespace ridgepoint::fmm
