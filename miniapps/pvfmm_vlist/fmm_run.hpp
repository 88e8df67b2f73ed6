// One order's set-up, evaluations and checks. A deck that asks for an accuracy may take several.
#pragma once

#include <functional>
#include <memory>

#include "common/app/sample_check.hpp"
#include "miniapps/pvfmm_vlist/output/describe.hpp"
#include "miniapps/pvfmm_vlist/verify.hpp"

namespace ridgepoint::fmm {

/// All but error() is collective.
class FmmRun {
 public:
  FmmRun(Job& job, const Problem& problem, const Method& method);

  void run_fmm();
  [[nodiscard]] double error() const { return error_.relative; }
  /// After run_fmm(): checks and writes its results.
  Outcome conclude_fmm(const SampleCheck& sample);

  Outcome run_vlist();

 private:
  void evaluate(const std::function<void()>& evaluation);
  [[nodiscard]] Outcome common_outcome() const;
  void add_errors(Outcome& outcome) const;
  /// `first` is the place of this rank's first value among all the fields.
  void add_answer(Outcome& outcome, Index first) const;
  Check against_reference();

  Job& job_;
  const Problem& problem_;
  const Comm& comm_;
  Method method_;
  std::unique_ptr<Fmm> fmm_;
  TreeFigures tree_;
  std::vector<double> fields_;
  SampledError error_;
  double setup_seconds_ = 0;
  double evaluation_seconds_ = 0;
  double vlist_seconds_ = 0;
};

}  // namespace ridgepoint::fmm
