// From a job to a problem. This is where the last bad input is refused.
#pragma once

#include "common/app/job.hpp"
#include "miniapps/iwave_asg/config/survey.hpp"
#include "miniapps/iwave_asg/formats/recorded_data.hpp"
#include "miniapps/iwave_asg/setup/model.hpp"
#include "miniapps/iwave_asg/setup/problem.hpp"

namespace ridgepoint::iwave {

/// All that the deck asks for.
struct Request {
  Config config;
  Survey survey;
  RecordedData data;          ///< for a task that reads them
  int groups = 1;             ///< of ranks, each with its own shots
  bool is_continued = false;  ///< from a checkpoint or from finished shots

  [[nodiscard]] Index shots() const { return std::max<Index>(survey.shots.count(), 1); }
};

/// For a job of `ranks`. Collective.
Request read_request(Job& job, int ranks);

/// The problem of one shot, with the grid cut for `ranks`. The bounds and the time axis are still
/// empty. Collective over `comm`.
Problem decompose_problem(Job& job, const Request& request, const Comm& comm, int ranks,
                          Index shot);

/// Refuses too many steps or samples before a large model is loaded. Collective.
void refuse_long_runs(const Comm& comm, const Problem& problem);

/// For a problem that has its bounds. Collective.
VerticalScheme make_vertical_scheme(const Problem& problem, const ModelBlock& block);

/// Loads this rank's part of the model, and completes the problem from it. Collective.
ModelBlock load_model(Job& job, const Request& request, Problem& problem);

/// Completes the problem by streaming through the model, in bounded memory. A very large model is
/// only sampled, with a note. Collective.
void scan_model(Job& job, const Request& request, Problem& problem);

}  // namespace ridgepoint::iwave
