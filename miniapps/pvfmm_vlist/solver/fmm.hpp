// The kernel-independent fast multipole method of Ying, Biros and Zorin (2004).
#pragma once

#include <vector>

#include "miniapps/pvfmm_vlist/periodic/background.hpp"
#include "miniapps/pvfmm_vlist/periodic/far_images.hpp"
#include "miniapps/pvfmm_vlist/solver/passes.hpp"
#include "miniapps/pvfmm_vlist/vlist/vlist.hpp"

namespace ridgepoint::fmm {

/// Set up once for some positions, and evaluated for any densities. All is collective.
class Fmm {
 public:
  /// It takes over the `operators` of an earlier one with the same variant, if they suit it.
  Fmm(const Comm& comm, const Points& points, const Method& method, const Variant& variant,
      std::shared_ptr<Operators> operators = nullptr);
  Fmm(const Fmm&) = delete;
  Fmm& operator=(const Fmm&) = delete;

  /// From [source][component] to [target][component], both in the order of this rank's points.
  std::vector<double> evaluate(std::span<const double> densities);

  /// The V-list alone, from the multipoles of the rank's own boxes to their check values.
  void evaluate_vlist();

  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] const std::shared_ptr<Operators>& operators() const { return operators_; }

  /// This rank's, over all evaluations.
  [[nodiscard]] double vlist_seconds() const { return vlist_seconds_; }

 private:
  /// Those of one shared stage.
  struct StageTransfers {
    Transfer<double> multipoles;
    Transfer<double> locals;
    Transfer<double> constants;
  };

  void run(const std::function<void()>& pass) const;
  int take_densities(std::span<const double> densities);
  void upward_pass();
  void near_field();
  void apply_vlist();
  void downward_pass();
  std::vector<double> give_fields(std::span<const double> densities, int density_exponent);

  Method method_;
  bool on_device_;
  Domain domain_;
  State state_;
  std::shared_ptr<Operators> operators_;
  std::unique_ptr<Passes> passes_;
  VList vlist_;
  std::optional<FarImages> far_images_;
  std::optional<Background> background_;
  Transfer<double> into_tree_;
  Transfer<double> out_of_tree_;
  Transfer<double> ghost_leaves_;
  Transfer<double> ghost_multipoles_;
  std::vector<StageTransfers> stages_;
  double vlist_seconds_ = 0;
};

}  // namespace ridgepoint::fmm
