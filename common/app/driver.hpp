// The order in which every miniapp takes a solver that has been set up through its run.
#pragma once

#include "common/app/sample_check.hpp"
#include "common/app/time_loop.hpp"

namespace ridgepoint {

/// All its functions are collective. A Result is an Outcome, or that of one shot of a survey.
template <class Result = Outcome>
struct Driver {
  SampleCheck sample;
  TimeLoop loop;

  /// The results and the checks, with the `failure` that explains those.
  std::function<Result(const LoopEnd&)> assess;

  /// The files of a run that has come to its end and has passed its checks.
  std::function<void()> write;

  bool verify = false;
  std::function<Check()> against_reference;  ///< it may use up the solver's state

  /// `where` is a Job or a LoopSetting.
  template <class Where>
  [[nodiscard]] Result run(const Where& where) const {
    TimeLoop steps = loop;
    steps.last = sample.last_step(loop.first, loop.last);
    const LoopEnd end = run_time_loop(where, steps);
    Result result = assess(end);
    result.stopped = end.stopped;
    sample.add_to(result);
    if (!all_passed(result.checks) || !end.stopped.empty()) return result;
    write();
    if (verify) result.checks.push_back(against_reference());
    result.failure = all_passed(result.checks) ? "" : differs_from_reference;
    return result;
  }
};

}  // namespace ridgepoint
