#include "common/app/options.hpp"

#include <CLI/CLI.hpp>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/instrument/counters.hpp"

namespace ridgepoint {
namespace {

constexpr int most_planned_ranks = 100'000'000;

std::string events_help() {
  std::vector<std::string> groups;
  for (const auto& group : event_groups()) groups.push_back(group.first);
  return "Count PAPI events, or a group: " + join(groups);
}

void declare_options(CLI::App& cli, Options& options) {
  using Action = Options::Action;
  const auto action = [&](const char* flag, Action chosen, const char* help) {
    return cli.add_flag_callback(flag, [&options, chosen] { options.action = chosen; }, help);
  };
  cli.option_defaults()->take_last();
  cli.add_option("DECK", options.deck, "The YAML deck")->type_name("");
  cli.add_option("--set", options.settings, "Replace a deck key's whole value; repeatable")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false)
      ->take_all();
  cli.add_option("--variant", options.variant, "The kernels to run (default: tuned)")
      ->type_name("NAME");
  cli.add_option("--plugin", options.plugins, "Load more variants from a library; repeatable")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->take_all();
  auto* const out =
      cli.add_option("--out", options.out, "Where results go (default: a new folder under runs/)")
          ->type_name("DIR");
  auto* const overwrite =
      cli.add_flag("--overwrite", options.overwrite, "Replace the run that DIR holds");
  cli.add_flag("--restart", options.restart,
               "Go on from the checkpoint in DIR, on any number of ranks")
      ->needs(out)
      ->excludes(overwrite);
  cli.add_flag("--verify", options.verify, "Also run the costly checks against `reference`");
  auto* const dry_run = action("--dry-run", Action::dry_run,
                               "Validate, and print the decomposition, steps and memory");
  cli.add_option("--ranks", options.ranks, "Plan the dry run for N ranks")
      ->type_name("N")
      ->check(CLI::Range(1, most_planned_ranks).description(""))
      ->needs(dry_run);
  cli.add_flag("--loads", options.loads, "Print each rank's work and messages as JSON")
      ->needs(dry_run);
  cli.add_option("--grow", options.grow, "Make the problem N times as large, for weak scaling")
      ->type_name("N")
      ->check(CLI::Range(1, most_planned_ranks).description(""));
  cli.add_flag("--trace", options.trace, "Write each rank's timeline to trace.json, for Perfetto");
  cli.add_option("--events", options.events, events_help())->type_name("LIST");
  cli.add_option("--machine", options.machine, "Show each kernel's bound, from this machine file")
      ->type_name("FILE");
  cli.add_flag("--quiet", options.quiet, "Print only warnings and errors");
  action("--list-variants", Action::list_variants, "List the variants");
  action("--help-deck", Action::help_deck, "List every deck key, with its unit and default");
  action("--version", Action::version, "Print the version and the commit");
}

Error stray_argument(const CLI::App& cli, const std::string& argument) {
  if (!argument.starts_with('-')) {
    return bad_input(
        "unexpected argument '{}': give one deck, and quote a --set value that has "
        "spaces",
        argument);
  }
  std::vector<std::string> known;
  for (const CLI::Option* option : cli.get_options()) {
    for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  }
  const std::string name = split(argument, '=').front();
  return bad_input("unknown option '{}'; {}", name, suggest(name, known));
}

}  // namespace

Options parse_options(const std::string& program, const std::string& description, int argc,
                      const char* const* argv, const std::vector<Shorthand>& shorthands) {
  Options options;
  CLI::App cli(description, "mpirun -n N " + program);
  cli.allow_extras();
  cli.footer(
      "Exit status: 0 done, 1 run-time failure, 2 bad input, 3 a check failed,\n75 stopped early "
      "with a checkpoint.");
  declare_options(cli, options);
  for (const Shorthand& shorthand : shorthands) {
    const auto set = [&](const std::string& value) {
      options.settings.push_back(shorthand.key + "=" + value);
    };
    cli.add_option_function<std::string>(shorthand.flag, set,
                                         "The same as --set " + shorthand.key + "=N")
        ->type_name("N");
  }
  try {
    cli.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return {.action = Options::Action::help, .help = cli.help()};
  } catch (const CLI::ParseError& problem) {
    throw bad_input("{}; see --help", problem.what());
  }
  if (!cli.remaining().empty()) throw stray_argument(cli, cli.remaining().front());
  // Not through CLI11, whose help lists several exclusions in the order of their addresses.
  if (options.restart && options.action == Options::Action::dry_run)
    throw bad_input("--dry-run excludes --restart; see --help");
  const bool needs_deck =
      options.action == Options::Action::run || options.action == Options::Action::dry_run;
  if (needs_deck && options.deck.empty()) {
    throw bad_input("no deck given: run '{} DECK.yaml', or see --help", program);
  }
  return options;
}

}  // namespace ridgepoint
