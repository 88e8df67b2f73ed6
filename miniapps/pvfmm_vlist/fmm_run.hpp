// A run's timed evaluations, its checks and its record.
#pragma once

#include <functional>
#include <memory>

#include "common/app/sample_check.hpp"
#include "miniapps/pvfmm_vlist/output/describe.hpp"
#include "miniapps/pvfmm_vlist/problem.hpp"
#include "miniapps/pvfmm_vlist/solver/solver.hpp"
#include "miniapps/pvfmm_vlist/verify.hpp"

namespace ridgepoint::fmm {

/// All is collective.
class FmmRun {
 public:
  FmmRun(Job& job, const Problem& problem);

  /// It evaluates again at a higher order if the accuracy needs that, and writes the results.
  Outcome run_fmm(const SampleCheck& sample);
  Outcome run_vlist();

 private:
  void evaluate(const std::function<void()>& evaluation);
  [[nodiscard]] Outcome common_outcome() const;
  void add_errors(const ExactSample& exact, Outcome& outcome) const;
  /// `first` is the place of this rank's first value among all the fields.
  void add_answer(Outcome& outcome, Index first) const;
  Check against_reference();

  Job& job_;
  const Problem& problem_;
  const Comm& comm_;
  Method method_;
  std::unique_ptr<Solver> solver_;
  TreeFigures tree_;
  std::vector<double> fields_;
  SampledError error_;
  double evaluation_seconds_ = 0;
  double vlist_seconds_ = 0;
};

}  // namespace ridgepoint::fmm
