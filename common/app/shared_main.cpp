#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>

#include "common/app/app.hpp"
#include "common/app/build_info.hpp"
#include "common/app/program.hpp"
#include "common/app/report.hpp"
#include "common/base/text.hpp"
#include "common/io/files.hpp"
#include "common/parallel/threads.hpp"
#include "common/parallel/topology.hpp"

namespace ridgepoint {
namespace {

using Action = Options::Action;

constexpr Index largest_deck_bytes = 16'000'000;

std::string variant_list(const App& app) {
  std::string text;
  for (const auto& [name, description] : app.variants) {
    text += fmt::format("{:<14}{}\n", name, description);
  }
  return text + fmt::format("{:<14}the fastest, and the default: {}\n", "tuned", app.tuned);
}

/// The answer to an option that needs no deck; empty if there is work to do.
std::string information(const App& app, const Options& options) {
  switch (options.action) {
    case Action::help:
      return options.help;
    case Action::help_deck:
      return deck::describe(app.keys);
    case Action::list_variants:
      return variant_list(app);
    case Action::version:
      return fmt::format("{} {} (commit {})\n", app.name, build_info.version, build_info.commit);
    default:
      return {};
  }
}

std::string resolve_variant(const App& app, const std::string& requested) {
  std::vector<std::string> names{"tuned"};
  for (const VariantSummary& variant : app.variants) names.push_back(variant.name);
  const auto found = std::ranges::find(names, lower_case(requested), lower_case);
  if (found == names.end()) {
    throw bad_input("unknown variant '{}'; {}", requested, suggest(requested, names));
  }
  return *found == "tuned" ? app.tuned : *found;
}

/// The root reads the file, so that a large job does not open it from every rank.
deck::Node load_deck(const App& app, const Comm& comm, const Options& options) {
  std::string text;
  comm.on_root([&] { text = read_text(options.deck, largest_deck_bytes); });
  comm.broadcast(text);
  return comm.together([&] { return deck::load(text, options.deck, options.settings, app.keys); });
}

/// The command line as a shell would need it.
std::string quoted_command(std::span<char*> arguments) {
  std::vector<std::string> words;
  for (const std::string_view argument : arguments) {
    std::string quoted = "'";
    for (const char c : argument) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
    const bool plain = !argument.empty() && std::ranges::all_of(argument, [](unsigned char c) {
      return std::isalnum(c) != 0 ||
             std::string_view("_-+=./,:").find(static_cast<char>(c)) != std::string_view::npos;
    });
    words.push_back(plain ? std::string(argument) : quoted + "'");
  }
  return join(words, " ");
}

void plan(const App& app, Job& job) {
  const int ranks = job.options().ranks > 0 ? job.options().ranks : job.comm().size();
  const Description lines = app.dry_run(job, ranks);
  job.release_messages();
  if (job.comm().is_root()) {
    fmt::print("{}, variant {}: dry run; the input is valid\n{}", app.name, job.options().variant,
               tabulate(lines));
  }
}

void conclude(const Report& report) {
  const Job& job = report.job;
  job.comm().on_root([&] {
    write_text(job.folder() / "run.json", run_record(report));
    const std::string summary = run_summary(report);
    write_text(job.folder() / "summary.txt", summary);
    if (!job.options().quiet) fmt::print("{}", summary);
  });
  job.comm().together([&] {
    for (const Check& check : report.outcome.checks) {
      if (check.passed()) continue;
      throw Error(Status::check_failed,
                  fmt::format("the check '{}' failed ({:.3g}, limit {:.3g}): {}", check.name,
                              check.value, check.limit, report.outcome.failure));
    }
  });
}

void run_and_report(Job& job, Report report) {
  const Comm& comm = job.comm();
  if (report.placement.oversubscribed) {
    job.note(
        "ranks or threads share cores, so the timings say little (threaded runs need "
        "mpirun's --bind-to none or --map-by slot:PE=n)");
  }
  Counters counters(expand_events(job.options().events), thread_count());
  for (const auto& [name, problem] : event_status(comm, counters)) {
    if (!problem.empty()) job.warn(fmt::format("{} will not be counted: {}", name, problem));
  }
  reset_regions(&counters);
  report.outcome = report.app.run(job);
  report.profile = gather_profile(comm, counters);
  reset_regions();
  report.peak_rank_bytes = comm.max(peak_resident_bytes());
  report.peak_total_bytes = comm.sum(peak_resident_bytes());
  conclude(report);
}

}  // namespace

int shared_main(const App& app, int argc, char** argv) {
  return run_program(app.name, argc, argv, [&](const Placement& placement) {
    const Comm comm = Comm::world();
    Options options =
        comm.together([&] { return parse_options(app.name, app.description, argc, argv); });
    if (const std::string answer = information(app, options); !answer.empty()) {
      if (comm.is_root()) fmt::print("{}", answer);
      return;
    }
    const std::string requested = options.variant;
    options.variant = comm.together([&] { return resolve_variant(app, requested); });
    Job job(app.name, comm, options, load_deck(app, comm, options), app.outputs);
    if (options.action == Action::dry_run) {
      plan(app, job);
      return;
    }
    run_and_report(job, {.app = app,
                         .job = job,
                         .placement = placement,
                         .variant_requested = requested,
                         .command = quoted_command(std::span(argv, argc)),
                         .started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))});
  });
}

}  // namespace ridgepoint
