#include "common/app/options.hpp"

#include <CLI/CLI.hpp>

#include "common/app/unknown_option.hpp"
#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/instrument/counters.hpp"

namespace ridgepoint {
namespace {

constexpr int most_planned_ranks = 100'000'000;

std::string events_help() {
  std::vector<std::string> groups;
  for (const auto& group : event_groups()) groups.push_back(group.first);
  return "Count hardware events with PAPI. LIST names events or these groups:\n" + join(groups);
}

std::string help_footer(const std::string& program) {
  return fmt::format(
      "Examples:\n"
      "  {0} deck.yaml --dry-run\n"
      "  mpirun -n 4 {0} deck.yaml --variant reference --out runs/first\n\n"
      "Exit status:\n"
      "  0   The run finished, and all of its checks passed.\n"
      "  1   The run failed for a reason other than its input, such as a full disk.\n"
      "  2   The command line, the deck or an input file is invalid.\n"
      "  3   A check of the results failed; run.json has the measured values.\n"
      "  75  The run stopped early and wrote a checkpoint; continue it with --restart.",
      program);
}

void declare_dry_run(CLI::App& cli, Options& options) {
  auto* const dry_run = cli.add_flag_callback(
      "--dry-run", [&options] { options.action = Options::Action::dry_run; },
      "Check the input and print the decomposition, the time steps and the\n"
      "memory needed, without running the problem or writing any file");
  cli.add_option("--ranks", options.ranks,
                 "Make the dry run plan for N MPI ranks, without starting that many")
      ->type_name("N")
      ->check(CLI::Range(1, most_planned_ranks).description(""))
      ->needs(dry_run);
  cli.add_flag("--loads", options.loads,
               "Make the dry run print each rank's work and MPI messages as JSON")
      ->needs(dry_run);
  cli.add_flag("--inputs", options.inputs,
               "Make the dry run list the files that it reads, each ended by a zero byte")
      ->needs(dry_run);
}

void declare_options(CLI::App& cli, Options& options) {
  using Action = Options::Action;
  const auto action = [&](const char* flag, Action chosen, const char* help) {
    return cli.add_flag_callback(flag, [&options, chosen] { options.action = chosen; }, help);
  };
  cli.option_defaults()->take_last();
  cli.add_option("DECK", options.deck,
                 "The input deck: a YAML file that describes the problem to solve")
      ->type_name("");
  cli.add_option("--set", options.settings,
                 "Replace the whole value of one deck key for this run. KEY is a\n"
                 "dotted path and VALUE is YAML. May be given more than once")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false)
      ->take_all();
  cli.add_option("--variant", options.variant,
                 "Choose which implementation of the kernels to run (default: tuned,\n"
                 "the fastest). --list-variants shows the choices")
      ->type_name("NAME");
  cli.add_option("--plugin", options.plugins,
                 "Load more variants from a shared library, such as your solution to\n"
                 "an exercise. May be given more than once")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->take_all();
  auto* const out =
      cli.add_option("--out", options.out,
                     "Write the results to this folder (default: a new one under runs/)")
          ->type_name("DIR");
  auto* const overwrite = cli.add_flag("--overwrite", options.overwrite,
                                       "Replace the results of an earlier run in the --out folder");
  cli.add_flag("--restart", options.restart,
               "Continue from the checkpoint in the --out folder. The number of\n"
               "ranks may differ from that of the earlier run")
      ->needs(out)
      ->excludes(overwrite);
  cli.add_flag("--verify", options.verify,
               "Also run the expensive checks, which compare the results with those\n"
               "of the `reference` variant");
  declare_dry_run(cli, options);
  cli.add_option("--grow", options.grow,
                 "Make the problem N times as large, for a weak-scaling study")
      ->type_name("N")
      ->check(CLI::Range(1, most_planned_ranks).description(""));
  cli.add_flag("--trace", options.trace,
               "Write each rank's timeline to trace.json, which Perfetto can display");
  cli.add_flag("--energy", options.energy,
               "Measure the energy of the main loop, if RAPL or NVML can be read");
  cli.add_option("--events", options.events, events_help())->type_name("LIST");
  cli.add_option("--machine", options.machine,
                 "Compare each kernel's time with its roofline bound on the machine\n"
                 "that FILE describes. machine_probe writes such a file")
      ->type_name("FILE");
  cli.add_flag("--quiet", options.quiet, "Print only warnings and errors");
  action("--list-variants", Action::list_variants,
         "List the variants (implementations of the kernels) and exit");
  action("--describe", Action::describe,
         "Print what the 'ridgepoint' tool needs to know, as JSON, and exit");
  action("--help-deck", Action::help_deck,
         "List every deck key with its meaning, unit and default, and exit");
  action("--version", Action::version, "Print the version and the git commit, and exit");
}

bool is_parameter(const std::string& word) {
  const std::size_t end = word.find_first_of("=/-.");
  return end > 0 && end != std::string::npos && word[end] == '=';
}

Error stray_argument(const CLI::App& cli, const std::string& argument) {
  if (argument.starts_with('-')) return unknown_option(cli, argument);
  return bad_input(
      "unexpected argument '{}': give one deck, and quote a --set value that has spaces", argument);
}

}  // namespace

Options parse_options(const std::string& program, const std::string& description, int argc,
                      const char* const* argv, const std::vector<Shorthand>& shorthands,
                      bool takes_parameters) {
  Options options;
  CLI::App cli(description, "mpirun -n N " + program);
  cli.allow_extras();
  cli.footer(help_footer(program));
  declare_options(cli, options);
  for (const Shorthand& shorthand : shorthands) {
    const auto set = [&](const std::string& value) {
      options.settings.push_back(shorthand.key + "=" + value);
    };
    cli.add_option_function<std::string>(shorthand.flag, set,
                                         "Short for --set " + shorthand.key + "=N")
        ->type_name("N");
  }
  if (takes_parameters) {
    cli.add_flag_callback(
        "--print-deck", [&] { options.action = Options::Action::print_deck; },
        "Print the deck that stands for the parameters KEY=VALUE, and exit");
  }
  try {
    cli.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return {.action = Options::Action::help, .help = cli.help()};
  } catch (const CLI::ParseError& problem) {
    throw bad_input("{}; see --help", problem.what());
  }
  std::error_code ignored;
  if (takes_parameters && is_parameter(options.deck) &&
      !std::filesystem::exists(options.deck, ignored))
    options.parameters = {options.deck};
  for (const std::string& argument : cli.remaining()) {
    if (options.parameters.empty() || !is_parameter(argument)) throw stray_argument(cli, argument);
    options.parameters.push_back(argument);
  }
  if (options.action == Options::Action::print_deck && options.parameters.empty())
    throw bad_input("--print-deck needs parameters, such as par=FILE, in place of a deck");
  // Not through CLI11, whose help lists several exclusions in the order of their addresses.
  if (options.restart && options.action == Options::Action::dry_run)
    throw bad_input("--dry-run cannot be combined with --restart; see --help");
  const bool needs_deck =
      options.action == Options::Action::run || options.action == Options::Action::dry_run;
  if (needs_deck && options.deck.empty()) {
    throw bad_input("no deck given: run '{} DECK.yaml', or see --help", program);
  }
  return options;
}

}  // namespace ridgepoint
