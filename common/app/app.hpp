// What a miniapp hands to the shared main, and what it gives back after a run.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "common/app/job.hpp"
#include "common/app/scaling.hpp"
#include "common/deck/deck.hpp"
#include "common/model/kernel.hpp"

namespace ridgepoint {

struct Check {
  std::string name;
  double value = 0;
  double limit = 0;

  [[nodiscard]] bool passed() const { return value <= limit; }  // false for a NaN
};

inline bool all_passed(const std::vector<Check>& checks) {
  return std::ranges::all_of(checks, &Check::passed);
}

/// For Outcome::failure.
inline constexpr const char* differs_from_reference =
    "this variant's results differ from those of the 'reference' variant";

/// A value in the run record.
using Figure = std::variant<Index, double, std::string, Index3, bool>;

/// Lines for a person to read, each a label and a text.
using Description = std::vector<std::pair<std::string, std::string>>;

/// For --dry-run: a line with what a rank needs on its device, if that has memory of its own.
void add_device_memory(Description& lines, double bytes);

struct Outcome {
  double figure_of_merit = 0;
  std::string unit;
  Description description;
  std::vector<std::pair<std::string, Figure>> results;
  /// The results that stand for the answer, each with the amount by which it may differ in another
  /// run of the same problem. A checksum is listed, with 0, only if it has to repeat.
  std::map<std::string, double> answer;
  std::map<std::string, Figure> chosen;  ///< deck keys left to the program, by dotted path
  std::vector<Check> checks;
  std::string failure;  ///< what to tell the user if a check has failed
  std::string stopped;  ///< why the run has stopped early with a checkpoint; empty if it has not
  std::vector<model::Kernel> kernels;

  [[nodiscard]] Status status() const {
    if (!all_passed(checks)) return Status::check_failed;
    return stopped.empty() ? Status::done : Status::stopped;
  }
};

struct VariantSummary {
  std::string name;
  std::string description;
};

template <class Variant>
std::vector<VariantSummary> summaries(const std::vector<Variant>& variants) {
  std::vector<VariantSummary> list;
  list.reserve(variants.size());
  for (const Variant& variant : variants) list.push_back({variant.name, variant.description});
  return list;
}

/// A small problem by which `ridgepoint selftest` tries an installation.
struct SelfTest {
  std::string deck;
  std::string result;          ///< of run.json, which has to be the same on any number of ranks
  double tolerance = 0;        ///< relative
  std::optional<double> most;  ///< if the result is an error against an exact answer
};

struct App {
  std::string name;
  std::string description;
  deck::Schema keys;
  std::vector<Shorthand> shorthands;
  std::vector<VariantSummary> variants;
  std::string tuned;  ///< the variant that this name stands for
  std::function<std::string(const deck::Node&)> tuned_for;  ///< if that depends on the deck
  /// Shell patterns for the files that a run may leave. --restart needs the checkpoint among them.
  std::vector<std::string> outputs;
  std::string balance;  ///< what to try if some ranks have more work than others
  SelfTest self_test;

  /// Turns the parent code's parameters KEY=VALUE into a deck. It may be null. It runs on the root.
  std::function<std::string(std::span<const std::string>)> translate;

  /// Validates all input and describes the run on so many ranks. Collective.
  std::function<Description(Job&, int ranks)> dry_run;

  /// Collective. Calls Job::begin_output() once the input has proved good.
  std::function<Outcome(Job&)> run;

  /// Settings, as for --set, that make a deck's problem `factor` times as large at its resolution.
  std::function<std::vector<std::string>(const deck::Node&, Index factor)> grow;

  /// What each of so many ranks would do, for forecasts. It may be null.
  /// Collective, but the result is called on the root alone.
  std::function<Loads(Job&, int ranks)> loads;

  [[nodiscard]] bool keeps_checkpoints() const;
};

/// The whole of a miniapp's main(). Returns the exit status. The app is made again once
/// --plugin has added to its variants.
int shared_main(const std::function<App()>& make_app, int argc, char** argv);

/// For an app that takes no plug-ins.
inline int shared_main(const App& app, int argc, char** argv) {
  return shared_main([&] { return app; }, argc, argv);
}

}  // namespace ridgepoint
