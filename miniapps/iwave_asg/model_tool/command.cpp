#include "miniapps/iwave_asg/model_tool/command.hpp"

#include <CLI/CLI.hpp>

#include <map>

#include "common/app/build_info.hpp"
#include "common/base/text.hpp"
#include "common/deck/yaml.hpp"

namespace ridgepoint::iwave {
namespace {

using deck::Node;

struct FileOption {
  const char* key;
  const char* value;
  const char* help;
};

// Each is the deck key of the same name.
constexpr std::array<FileOption, 9> file_options{{
    {"unit", "UNIT", "Of the values, such as km/s or g/cm^3; they are converted to SI"},
    {"format", "NAME", "hdf5, segy, rsf, su or raw; only raw has to be given"},
    {"axes", "LETTERS", "The file's axes, fastest first, such as zx"},
    {"shape", "NX,NY,NZ", "Its points, where it does not say"},
    {"spacing", "DX,DY,DZ", "In metres, in place of its own"},
    {"origin", "X,Y,Z", "In metres, in place of its own"},
    {"dataset", "NAME", "HDF5: the dataset"},
    {"type", "NAME", "Raw: float32, float64, int16, int32 or uint16"},
    {"byte_order", "NAME", "little or big"},
}};

/// Has the deck's own reader check the options.
Quantity read_options(const std::filesystem::path& input, const std::string& name,
                      const std::map<std::string, std::string>& values) {
  const auto origin = std::make_shared<const deck::Origin>(deck::Origin{"option", {}});
  const auto scalar = [&](const std::string& key, const std::string& text) {
    return Node{.kind = Node::Kind::scalar,
                .name = key,
                .path = "--" + key,
                .scalar = text,
                .origin = origin};
  };
  Node map{.kind = Node::Kind::map, .children = {scalar("file", input)}, .origin = origin};
  for (const auto& [key, value] : values) {
    if (value.empty()) continue;
    Node& node = map.children.emplace_back(scalar(key, value));
    if (key == "shape" || key == "spacing" || key == "origin") {
      node =
          deck::parse_yaml(value.starts_with('[') ? value : "[" + value + "]", origin, node.path);
      node.name = key;
    }
  }
  const auto property =
      scalar("name", name).word_among({std::begin(property_names), std::end(property_names)});
  return read_quantity(map, static_cast<Property>(property), {});
}

/// Without --name, the unit tells.
std::string property_of_unit(const std::string& unit) {
  for (std::size_t n = 0; n < std::size(property_names); ++n) {
    if (si_value(static_cast<Property>(n), unit)) return property_names[n];
  }
  return name_of(Property::velocity);
}

}  // namespace

ModelCommand parse_model_command(int argc, const char* const* argv) {
  ModelCommand command;
  std::string name;
  std::map<std::string, std::string> values;
  CLI::App cli("Prints a model's shape, spacing, min, max and sum, and converts it to HDF5.",
               "iwave_model");
  cli.set_version_flag("--version", fmt::format("iwave_model {} (commit {})", build_info.version,
                                                build_info.commit));
  cli.add_option("INPUT", command.input,
                 "SEG-Y, RSF, SU, HDF5 or raw; or a deck (.yaml), for its whole model")
      ->required()
      ->type_name("");
  cli.add_option("OUTPUT,--out", command.output, "The HDF5 model to write, if any")
      ->type_name("FILE");
  cli.add_flag("--overwrite", command.overwrite, "Replace OUTPUT");
  cli.add_flag("--double", command.double_precision, "Write float64 instead of float32");
  cli.add_option("--set", command.settings, "For a deck: replace a key's value")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  cli.add_option("--name", name, "velocity, density, bulk_modulus or buoyancy")->type_name("NAME");
  for (const auto& [key, value, help] : file_options) {
    cli.add_option("--" + join(split(key, '_'), "-"), values[key], help)->type_name(value);
  }
  try {
    cli.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return {.answer = cli.help()};
  } catch (const CLI::CallForVersion& version) {
    return {.answer = fmt::format("{}\n", version.what())};
  } catch (const CLI::ParseError& problem) {
    throw bad_input("{}; see --help", problem.what());
  }

  const std::string extension = lower_case(command.input.extension().string());
  command.is_deck = extension == ".yaml" || extension == ".yml";
  const bool describes_file = !name.empty() || std::ranges::any_of(values, [](const auto& entry) {
    return !entry.second.empty();
  });
  if (command.is_deck ? describes_file : !command.settings.empty()) {
    throw bad_input(
        "--set is for a deck, and --name and the options after it are for a model file");
  }
  command.named = !name.empty() || !values["unit"].empty();
  command.quantity =
      read_options(command.input, name.empty() ? property_of_unit(values["unit"]) : name, values);
  return command;
}

}  // namespace ridgepoint::iwave
