// A finished run, and its two forms: the record for programs and the summary for people.
#pragma once

#include <string>

#include "common/app/app.hpp"
#include "common/app/energy_meter.hpp"
#include "common/app/kernels.hpp"
#include "common/parallel/other_load.hpp"
#include "common/parallel/runtime.hpp"

namespace ridgepoint {

/// Raise it when a field of run.json changes its meaning. New fields need no new version.
inline constexpr int record_format = 1;

struct Report {
  const App& app;
  const Job& job;
  const Placement& placement;
  std::string variant_requested;
  std::string command;
  std::string started;  ///< UTC, ISO 8601
  double peak_rank_bytes = 0;
  double peak_total_bytes = 0;
  std::optional<OtherLoad> other_load;
  UsedEnergy energy;
  Outcome outcome;
  Profile profile;
  std::optional<model::Machine> machine;
  std::vector<KernelReport> kernels;
};

/// The text of run.json.
std::string run_record(const Report& report);

/// The text that --describe prints.
std::string self_description(const App& app);

std::string run_summary(const Report& report);

/// Labelled lines, laid out as in the summary.
std::string tabulate(const Description& lines);

}  // namespace ridgepoint
