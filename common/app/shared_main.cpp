#include <algorithm>
#include <csignal>

#include "common/app/app.hpp"
#include "common/app/build_info.hpp"
#include "common/app/checkpoint.hpp"
#include "common/app/checkpoint_clock.hpp"
#include "common/app/plugins.hpp"
#include "common/app/program.hpp"
#include "common/app/report.hpp"
#include "common/app/trace.hpp"
#include "common/base/text.hpp"
#include "common/io/files.hpp"
#include "common/io/hints.hpp"
#include "common/parallel/device.hpp"
#include "common/parallel/threads.hpp"
#include "common/parallel/topology.hpp"

namespace ridgepoint {
namespace {

using Action = Options::Action;

std::string variant_list(const App& app) {
  std::string text;
  for (const auto& [name, description] : app.variants) {
    text += fmt::format("{:<13} {}\n", name, description);
  }
  return text + fmt::format("{:<14}the default, which selects the fastest variant: {}{}\n", "tuned",
                            app.tuned, app.tuned_for ? ", where the deck allows it" : "");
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
    case Action::describe:
      return self_description(app);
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

/// Quoted, if a shell would need that.
std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_-+=./,:").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  return "'" + join(split(text, '\''), R"('\'')") + "'";
}

std::string command_line(std::span<char*> arguments) {
  std::vector<std::string> words(arguments.size());
  std::ranges::transform(arguments, words.begin(), shell_word);
  return join(words, " ");
}

std::optional<model::Machine> load_machine(Job& job) {
  constexpr Index most_bytes = 16 << 20;
  const std::filesystem::path& file = job.options().machine;
  if (file.empty()) return std::nullopt;
  std::string text;
  job.comm().on_root([&] { text = read_text(file, most_bytes); });
  job.comm().broadcast(text);
  auto machine = job.comm().together([&] { return model::parse_machine(text, file.string()); });
  const std::string processor = is_gpu_build ? device().name : topology().processor;
  if (!processor.empty() && machine.name != processor) {
    job.warn(
        fmt::format("the machine file {} describes {}, but this processor is {}, so the bounds may "
                    "not apply; run machine_probe here",
                    file.string(), machine.name, processor));
  }
  if (machine.was_busy) {
    job.warn(
        fmt::format("the machine file {} was measured on a busy node, so its roofs may be too low",
                    file.string()));
  }
  return machine;
}

void warn_of_missing_events(Job& job, const Counters& counters) {
  for (const auto& [name, problem] : event_status(job.comm(), counters)) {
    if (!problem.empty()) job.warn(fmt::format("{} will not be counted: {}", name, problem));
  }
}

std::string translated_deck(const App& app, const Comm& comm, const Options& options) {
  std::string text;
  comm.on_root([&] { text = app.translate(options.parameters); });
  comm.broadcast(text);
  return text;
}

deck::Node load_grown_deck(const App& app, const Comm& comm, const Options& options) {
  const std::string translated =
      options.parameters.empty() ? "" : translated_deck(app, comm, options);
  const auto load = [&](std::span<const std::string> settings) {
    if (translated.empty()) return load_deck(comm, options.deck, settings, app.keys);
    return comm.together(
        [&] { return deck::load(translated, "--print-deck", settings, app.keys); });
  };
  deck::Node deck = load(options.settings);
  if (options.grow == 1) return deck;
  std::vector<std::string> settings = options.settings;
  comm.together([&] {
    if (!app.grow)
      throw bad_input("--grow: {} cannot scale up its problem; set a larger size in the deck",
                      app.name);
    for (const std::string& setting : app.grow(deck, options.grow)) settings.push_back(setting);
  });
  return load(settings);
}

void print_loads(const App& app, Job& job, int ranks) {
  if (!app.loads)
    throw job.comm().shared(bad_input(
        "--loads: {} cannot predict the work of each rank without running; leave out --loads",
        app.name));
  const Loads loads = app.loads(job, ranks);
  job.comm().on_root([&] { fmt::print("{}", loads_as_json(app.name, ranks, loads)); });
}

void plan(const App& app, Job& job) {
  if (!job.options().events.empty())
    warn_of_missing_events(job, Counters(expand_events(job.options().events), thread_count()));
  const int ranks = job.options().ranks > 0 ? job.options().ranks : job.comm().size();
  if (job.options().loads) {
    print_loads(app, job, ranks);
    return;
  }
  const Description lines = app.dry_run(job, ranks);
  job.release_messages();
  if (job.comm().is_root() && job.options().inputs) {
    for (const auto& file : opened_inputs())
      fmt::print("{}{}", std::filesystem::absolute(file).string(), '\0');
  } else if (job.comm().is_root()) {
    fmt::print("{}, variant {}: dry run; the input is valid\n{}", app.name, job.options().variant,
               tabulate(lines));
  }
}

void conclude(const Report& report) {
  const Job& job = report.job;
  job.comm().on_root([&] {
    const std::string summary = run_summary(report);
    write_text(job.folder() / summary_name, summary);
    try {
      write_text(job.folder() / record_name, run_record(report));
    } catch (const Error&) {
      std::filesystem::remove(job.folder() / summary_name);  // it would say that all went well
      throw;
    }
    // Only now, so that a kill at any moment leaves either the checkpoint or the whole run.
    if (report.outcome.status() == Status::done) remove_if_listed(job.folder() / checkpoint_name);
    job.output().remove_journals();
    if (!job.options().quiet) fmt::print("{}", summary);
  });
  job.comm().together([&] {
    for (const Check& check : report.outcome.checks) {
      if (check.passed()) continue;
      throw Error(Status::check_failed,
                  fmt::format("the check '{}' failed ({:.3g}, limit {:.3g}): {}", check.name,
                              check.value, check.limit, report.outcome.failure));
    }
    if (report.outcome.status() == Status::stopped) {
      throw Error(Status::stopped, report.outcome.stopped + "; continue it with --restart --out " +
                                       shell_word(job.folder().string()));
    }
  });
}

void run_and_report(Job& job, Report report) {
  const Comm& comm = job.comm();
  if (report.placement.oversubscribed) {
    job.note(
        "ranks or threads share cores, so the timings are unreliable; the MPI launcher has to give "
        "each rank as many cores as it has threads (see docs/running.md)");
  }
  if (report.placement.threads_refused)
    job.note(
        "OMP_NUM_THREADS has no effect, because this build uses a Kokkos that was built without "
        "OpenMP");
  Counters counters(expand_events(job.options().events), thread_count());
  warn_of_missing_events(job, counters);
  reset_regions(&counters);
  if (job.options().trace) start_trace(comm);
  const LoadMeter meter(comm);
  std::optional<EnergyMeter> energy;
  if (job.options().energy) energy.emplace(comm);
  report.outcome = report.app.run(job);
  if (energy) report.energy = energy->used();
  report.other_load = meter.other_load();
  if (job.options().trace) write_trace(comm, job.folder() / trace_name);
  report.profile = gather_profile(comm, counters);
  reset_regions();
  report.kernels = report_kernels(report.outcome.kernels, report.profile, comm.size(),
                                  report.placement, report.machine);
  report.peak_rank_bytes = comm.max(peak_resident_bytes());
  report.peak_total_bytes = comm.sum(peak_resident_bytes());
  conclude(report);
}

}  // namespace

int shared_main(const std::function<App()>& make_app, int argc, char** argv) {
  App app = make_app();
  catch_stop_signal(SIGUSR1);  // already, because MPI can take minutes to start
  return run_program(std::string(app.name), argc, argv, [&](const Placement& placement) {
    const Comm comm = Comm::world();
    Options options = comm.together([&] {
      return parse_options(app.name, app.description, argc, argv, app.shorthands,
                           app.translate != nullptr);
    });
    comm.together([&] { std::ranges::for_each(options.plugins, load_plugin); });
    app = make_app();
    if (const std::string answer = information(app, options); !answer.empty()) {
      if (comm.is_root()) fmt::print("{}", answer);
      return;
    }
    comm.together([] { io_hints(); });
    if (options.action == Action::print_deck)
      return comm.on_root([&] { fmt::print("{}", app.translate(options.parameters)); });
    if (options.restart && !app.keeps_checkpoints())
      throw comm.shared(bad_input("--restart: {} keeps no checkpoints; use --overwrite", app.name));
    const std::string requested = options.variant;
    options.variant = comm.together([&] { return resolve_variant(app, requested); });
    const deck::Node deck = load_grown_deck(app, comm, options);
    if (app.tuned_for && lower_case(requested) == "tuned")
      options.variant = comm.together([&] { return app.tuned_for(deck); });
    if (options.action == Action::run && app.keeps_checkpoints()) catch_stop_signal(SIGTERM);
    Job job(app.name, comm, options, deck, app.outputs);
    const std::optional<model::Machine> machine = load_machine(job);
    if (options.action == Action::dry_run) {
      plan(app, job);
      return;
    }
    run_and_report(job, {.app = app,
                         .job = job,
                         .placement = placement,
                         .variant_requested = requested,
                         .command = command_line(std::span(argv, argc)),
                         .started = utc_now("%FT%TZ"),
                         .machine = machine});
  });
}

}  // namespace ridgepoint
