// The kernel-independent fast multipole method of Ying, Biros and Zorin (2004).
#pragma once

#include <vector>

#include "miniapps/pvfmm_vlist/solver/passes.hpp"
#include "miniapps/pvfmm_vlist/vlist/vlist.hpp"

namespace ridgepoint::fmm {

/// Set up once for some positions, and evaluated for any densities. All is collective.
class Fmm {
 public:
  Fmm(const Comm& comm, const Points& points, const Method& method, const Variant& variant);
  Fmm(const Fmm&) = delete;
  Fmm& operator=(const Fmm&) = delete;

  /// From [source][component] to [target][component], both in the order of this rank's points.
  std::vector<double> evaluate(std::span<const double> densities);

  /// The V-list alone, from the multipoles of the rank's own boxes to their check values.
  void evaluate_vlist();

  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] const State& state() const { return state_; }

  /// This rank's, over all evaluations.
  [[nodiscard]] double vlist_seconds() const { return vlist_seconds_; }

 private:
  int take_densities(std::span<const double> densities);
  void upward_pass();
  void near_field();
  void run_vlist();
  void downward_pass();
  std::vector<double> give_fields(int density_exponent);

  Method method_;
  Domain domain_;
  State state_;
  Passes passes_;
  VList vlist_;
  double vlist_seconds_ = 0;
};

}  // namespace ridgepoint::fmm
