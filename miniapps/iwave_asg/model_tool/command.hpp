// The command line of iwave_model.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "miniapps/iwave_asg/config/config.hpp"

namespace ridgepoint::iwave {

struct ModelCommand {
  std::filesystem::path input;
  std::filesystem::path output;  ///< empty to only look at the input
  bool is_deck = false;
  std::vector<std::string> settings;  ///< for a deck
  Quantity quantity;                  ///< for a model file
  bool named = false;                 ///< whether the user has said which property that is
  bool double_precision = false;
  bool overwrite = false;
  std::string answer;  ///< to --help or --version, after which there is nothing to do
};

ModelCommand parse_model_command(int argc, const char* const* argv);

}  // namespace ridgepoint::iwave
