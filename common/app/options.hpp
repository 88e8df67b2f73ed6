// The command line that every miniapp shares.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ridgepoint {

/// A flag that stands for --set KEY=VALUE.
struct Shorthand {
  std::string flag;
  std::string key;
};

struct Options {
  enum class Action { run, dry_run, help, help_deck, print_deck, list_variants, describe, version };

  Action action = Action::run;
  std::filesystem::path deck;
  std::vector<std::string> parameters;  ///< words KEY=VALUE, which stand in place of a deck
  std::vector<std::string> settings;
  std::string variant = "tuned";
  std::filesystem::path out;  ///< empty for a new folder under runs/
  std::string events;
  std::filesystem::path machine;  ///< a machine file; empty for none
  int ranks = 0;                  ///< that a dry run plans for; 0 for the job's own
  bool overwrite = false;
  bool restart = false;
  bool verify = false;
  bool quiet = false;
  bool trace = false;
  bool energy = false;
  bool loads = false;   ///< a dry run prints each rank's load instead
  bool inputs = false;  ///< a dry run prints the names of the files that it has read instead
  int grow = 1;
  std::string help;  ///< the text for Action::help
  std::vector<std::filesystem::path> plugins;
};

Options parse_options(const std::string& program, const std::string& description, int argc,
                      const char* const* argv, const std::vector<Shorthand>& shorthands = {},
                      bool takes_parameters = false);

}  // namespace ridgepoint
