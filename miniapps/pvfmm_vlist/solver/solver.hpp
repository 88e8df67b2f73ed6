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

  /// If the measured `error` is too large for the accuracy, this sets up a more exact method and
  /// returns true. The evaluation then has to be repeated.
  bool refine(const ByOutput& error);

  [[nodiscard]] const Method& method() const { return method_; }
  [[nodiscard]] const Points& points() const { return points_; }
  [[nodiscard]] Fmm& fmm() { return *fmm_; }

 private:
  Comm comm_;
  Points points_;
  Method method_;
  const Variant& variant_;
  std::shared_ptr<Operators> operators_;
  std::unique_ptr<Fmm> fmm_;
};

}  // namespace ridgepoint::fmm
