#include "miniapps/iwave_asg/par/translate.hpp"

#include <nlohmann/json.hpp>
#include <unistd.h>

#include <cmath>

#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "common/deck/node.hpp"
#include "common/seismic/rsf.hpp"
#include "miniapps/iwave_asg/par/parameters.hpp"
#include "miniapps/iwave_asg/par/shot_records.hpp"

namespace ridgepoint::iwave {
namespace {

namespace fs = std::filesystem;

/// A source's samples are in GPa m^3 / ms.
constexpr double unit_of_moment_rate = 1e12;

/// IWAVE's axes 1, 2 and 3.
constexpr std::array axis_of{2, 0, 1};

/// They steer IWAVE's own time step, layers, interpolation, checks and printing.
constexpr std::array without_effect{"cfl",      "cmin",     "cmax",     "dmin",     "dmax",
                                    "sampord",  "pmlampl",  "fpeak",    "printact", "dump_pi",
                                    "dump_lda", "dump_ldc", "dump_ldr", "dump_lds", "dump_term"};

fs::path required_file(Parameters& par, const std::string& key) {
  const auto name = par.text(key);
  if (!name) throw par.error(key, "but it is required");
  return fs::absolute(*name).lexically_normal();
}

Index whole_number(Parameters& par, const std::string& key, Index usual, Index most) {
  const double value = par.number(key).value_or(usual);
  if (value != std::round(value) || value < 1 || value > static_cast<double>(most))
    throw par.error(key,
                    fmt::format("is not supported; it must be a whole number from 1 to {}", most));
  return static_cast<Index>(value);
}

/// Returns the number of dimensions.
int add_model(Parameters& par, Json& deck) {
  const fs::path modulus = required_file(par, "bulkmod");
  const GridFile grid =
      deck::at_key({"bulkmod"}, [&] { return open_rsf(Comm::self(), modulus, {}); });
  const int dimensions = grid.points[1] > 1 ? 3 : 2;
  Point spacing{1, 1, 1};
  Point origin{};
  for (int number = 0; number < dimensions; ++number) {
    const int axis = axis_of[number];
    if (!grid.spacing[axis])
      throw par.error(
          "bulkmod",
          fmt::format("has no axis {} with a spacing in a unit of length; a model is 2-D or 3-D",
                      axis_names[axis]));
    spacing[axis] = grid.spacing[axis].value_or(0);
    origin[axis] = grid.origin[axis].value_or(0);
  }
  deck["grid"] = {{"dimensions", dimensions},
                  {"points", grid.points},
                  {"spacing", spacing},
                  {"origin", origin}};
  deck["model"] = {
      {"bulk_modulus", {{"file", modulus.string()}, {"unit", "GPa"}}},
      {"buoyancy", {{"file", required_file(par, "buoyancy").string()}, {"unit", "cm^3/g"}}}};
  return dimensions;
}

/// In IWAVE, a face without a layer is a free surface.
void add_boundaries(Parameters& par, int dimensions, Json& deck) {
  for (int number = 1; number <= 3; ++number) {
    for (const char* side : {"nl", "nr"}) {
      const std::string key = side + std::to_string(number);
      const bool absorbs = par.number(key).value_or(0) > 0;
      if (key == "nl1") deck["boundaries"] = {{"free_surface", !absorbs}};
      if (absorbs || key == "nl1" || number > dimensions) continue;
      throw par.error(key, fmt::format("{} that face a free surface; only the top (nl1) can be "
                                       "one, so give it a positive width",
                                       par.text(key) ? "makes" : "which makes"));
    }
  }
}

void add_scheme(Parameters& par, Json& deck) {
  deck["scheme"] = {{"order", 2 * whole_number(par, "order", 2, largest_radius)}};
  if (const auto dt = par.number("dt")) deck["time"]["dt"] = *dt / 1e3;
  Index3 parts{};
  for (int number = 0; number < 3; ++number)
    parts[axis_of[number]] =
        whole_number(par, fmt::format("mpi_np{}", number + 1), 1, longest_axis);
  if (parts != Index3{1, 1, 1}) deck["parallel"] = {{"decomposition", parts}};
}

std::vector<DataFile> data_files(Parameters& par) {
  using enum Component;
  std::vector<DataFile> files;
  for (const auto& [key, component] :
       {std::pair("data_p", pressure), {"data_v0", vz}, {"data_v1", vx}, {"data_v2", vy}}) {
    if (!par.text(key)) continue;
    files.push_back({component, required_file(par, key)});
    const fs::path& path = files.back().path;
    const ShotRecords shots = deck::at_key({key}, [&] { return ShotRecords(path); });
    if (!shots.has_geometry_of(ShotRecords(files[0].path)))
      throw par.error(key, fmt::format("has other positions or samples than '{}'; run it by itself",
                                       files[0].path.string()));
    if (std::ranges::count_if(
            files, [&](const DataFile& other) { return fs::equivalent(other.path, path); }) > 1)
      throw par.error(key, "names a file that another key writes too");
    if (access(path.c_str(), W_OK) != 0 ||
        access(fs::canonical(path).parent_path().c_str(), W_OK) != 0)
      throw par.error(key, "cannot be replaced: that file or its folder is not writable");
  }
  if (files.empty())
    throw par.error("data_p", "nor data_v0, data_v1 or data_v2, so there is nothing to write");
  return files;
}

Point difference(const Point& a, const Point& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

/// Each trace of a source record is a point source at its *receiver* position. A survey fires the
/// same array at every shot point, so all records have to be alike.
Json sources_of(const Parameters& par, const std::string& key, const ShotRecords& sources,
                const ShotRecords& data) {
  if (sources.records.size() != data.records.size()) {
    throw par.error(key, fmt::format("has {}, but the data have {}; a record ends "
                                     "where sx, sy or selev changes",
                                     format_count(std::ssize(sources.records), "shot record"),
                                     data.records.size()));
  }
  const auto offset = [&](std::size_t shot, Index n) {
    return difference(sources.receiver(sources.records[shot].first_trace + n),
                      data.records.size() > 1 ? data.records[shot].source : Point{});
  };
  const Index count = sources.records[0].traces;
  for (std::size_t shot = 1; shot < sources.records.size(); ++shot) {
    bool is_alike = sources.records[shot].traces == count;
    for (Index n = 0; n < count && is_alike; ++n) {
      const auto [x, y, z] = difference(offset(shot, n), offset(0, n));
      is_alike = std::hypot(x, y, z) < 1e-3 &&
                 sources.samples(sources.records[shot].first_trace + n) == sources.samples(n);
    }
    if (!is_alike)
      throw par.error(key, fmt::format("has other wavelets or offsets in shot {} than in the "
                                       "first, which is not supported; run that shot by itself",
                                       shot + 1));
  }
  Json list = Json::array();
  for (Index n = 0; n < count; ++n) {
    if (std::ranges::count(sources.samples(n), 0) == sources.file.layout().samples) continue;
    constexpr double m = unit_of_moment_rate;
    list.push_back(
        {{"position", offset(0, n)},
         {"moment_rate", {m, m, m, 0, 0, 0}},
         {"wavelet",
          {{"file", sources.file.name()}, {"trace", n + 1}, {"delay", 0 - data.start}}}});
  }
  if (list.empty()) throw par.error(key, "holds only zeros");
  return list;
}

/// The run's t = 0 is the time of the data's first sample.
void add_shots(Parameters& par, const std::vector<DataFile>& files, Json& deck) {
  const std::string key = par.text("source") && !par.text("source_p") ? "source" : "source_p";
  const fs::path source_file = required_file(par, key);
  const ShotRecords sources = deck::at_key({key}, [&] { return ShotRecords(source_file); });
  const ShotRecords data(files[0].path);
  deck["time"]["end"] = data.interval * static_cast<double>(data.file.layout().samples - 1);
  deck["sources"] = sources_of(par, key, sources, data);
  deck["receivers"] = {{"sample_interval", data.interval}};
  for (const DataFile& file : files) {
    if (fs::equivalent(file.path, source_file))
      throw par.error(key, "would be overwritten, because it is a data file too");
    deck["receivers"]["record"].push_back(name_of(file.component));
  }
  const Index groups = whole_number(par, "partask", 1, longest_axis);
  if (data.records.size() == 1) {
    deck["receivers"]["file"] = data.file.name();
  } else {
    deck["survey"] = {
        {"shots", {{"file", data.file.name()}}}, {"receivers", "headers"}, {"groups", groups}};
  }
}

/// A line for each key, and for each source.
std::string as_yaml(const Json& deck) {
  std::string text;
  for (const auto& [key, value] : deck.items()) {
    text += key + (value.is_structured() ? ":\n" : ": " + value.dump() + "\n");
    if (!value.is_structured()) continue;
    for (const auto& [name, item] : value.items())
      text += fmt::format("  {} {}\n", value.is_array() ? "-" : name + ":", item.dump());
  }
  return text;
}

}  // namespace

void refuse_changed_traces(std::span<const std::string> settings) {
  for (const std::string& setting : settings) {
    const std::string key = setting.substr(0, setting.find('='));
    if (key.starts_with("receivers") || (key.starts_with("survey") && key != "survey.groups") ||
        is_among(key, {"time", "time.end", "time.steps"}))
      throw bad_input(
          "--set {}: the data files fix the traces; save the deck that --print-deck gives, and "
          "change that",
          key);
  }
}

Translation translate_parameters(std::span<const std::string> arguments) {
  Parameters par(arguments);
  for (const char* key : {"deriv", "adjoint"}) {
    if (par.number(key).value_or(0) != 0)
      throw par.error(key, "is not supported; only forward modelling is");
  }
  for (const char* key : without_effect) par.number(key);
  // A misspelt key is named before any file is opened.
  for (const char* key :
       {"bulkmod", "buoyancy", "source", "source_p", "data_p",  "data_v0", "data_v1",
        "data_v2", "order",    "dt",     "partask",  "nl1",     "nl2",     "nl3",
        "nr1",     "nr2",      "nr3",    "mpi_np1",  "mpi_np2", "mpi_np3"})
    par.text(key);
  par.refuse_the_rest();

  Json deck{{"app", "iwave_asg"}};
  add_boundaries(par, add_model(par, deck), deck);
  add_scheme(par, deck);
  std::vector<DataFile> files = data_files(par);
  add_shots(par, files, deck);
  return {as_yaml(deck), std::move(files)};
}

}  // namespace ridgepoint::iwave
