#include "common/model/machine.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
#include <set>

#include "common/base/error.hpp"
#include "common/base/json.hpp"

namespace ridgepoint::model {
namespace {

/// A value of the file, which knows its place there.
struct Item {
  const Json& value;
  std::string path;

  [[nodiscard]] bool has(const char* key) const {
    return value.is_object() && value.contains(key) && !value[key].is_null();
  }
  Item operator[](const char* key) const {
    const std::string child = path.empty() ? key : path + "." + key;
    if (!has(key)) throw bad_input("'{}' is missing", child);
    return {value[key], child};
  }
  [[nodiscard]] std::vector<Item> items() const {
    if (!value.is_array() || value.empty())
      throw bad_input("'{}' must be a list that is not empty", path);
    std::vector<Item> list;
    for (const Json& item : value) list.push_back({item, fmt::format("{}[{}]", path, list.size())});
    return list;
  }
  [[nodiscard]] double positive() const {
    if (!value.is_number() || !(value.get<double>() > 0))
      throw bad_input("'{}' must be a positive number", path);
    return value.get<double>();
  }
  [[nodiscard]] int count() const {
    const double number = positive();
    if (number != std::floor(number) || number > 1e6)
      throw bad_input("'{}' must be a whole number", path);
    return static_cast<int>(number);
  }
  [[nodiscard]] std::string text() const {
    if (!value.is_string()) throw bad_input("'{}' must be text", path);
    return value.get<std::string>();
  }
};

Machine::Arithmetic read_arithmetic(const Item& compute, const char* precision) {
  Machine::Arithmetic roofs;
  for (const Item& row : compute.items()) {
    const int workers = row["workers"].count();
    const Item rates = row[precision];
    roofs.fused[workers] = roofs.best[workers] = 1e9 * rates["fma"].positive();
    for (const char* mix : {"simd", "fma_and_add"}) {
      if (rates.has(mix))
        roofs.best[workers] = std::max(roofs.best[workers], 1e9 * rates[mix].positive());
    }
  }
  return roofs;
}

/// The file counts the bytes that a loop names. Copy and triad also fetch the array they write.
Machine::Level read_level(const Item& item, bool is_memory) {
  Machine::Level level{.name = item["name"].text()};
  if (!is_memory) {
    level.bytes = item["bytes"].positive();
    level.cores = item["cores"].count();
  }
  for (const Item& row : item["bandwidth"].items()) {
    double best = row["load"].positive();
    for (const auto& [pattern, scale] :
         {std::pair{"copy", 1.5}, {"update", 1.0}, {"triad", 4.0 / 3}, {"streams", 1.0}}) {
      if (row.has(pattern)) best = std::max(best, scale * row[pattern].positive());
    }
    level.bandwidth[row["workers"].count()] = 1e9 * best;
  }
  return level;
}

Machine read_machine(const Item& file) {
  if (!file.has("kind") || file["kind"].value != machine_kind)
    throw bad_input("this is not a machine file; machine_probe writes one");
  if (const int format = file["format"].count(); format > machine_format)
    throw bad_input(
        "the file has format {}, but this release reads only formats up to {}; write a new one "
        "with machine_probe",
        format, machine_format);
  Machine machine{.name = file["name"].text(),
                  .source = file["source"].text(),
                  .was_busy = file.has("busy") && file["busy"].value == true,
                  .cores = file["topology"]["cores"].count(),
                  .in_single = read_arithmetic(file["compute"], "single"),
                  .in_double = read_arithmetic(file["compute"], "double")};
  const std::vector<Item> levels = file["levels"].items();
  for (const Item& level : levels)
    machine.levels.push_back(read_level(level, &level == &levels.back()));
  return machine;
}

Json parse_strictly(const std::string& text) {
  constexpr int deepest = 32;
  std::vector<std::set<std::string>> open_objects;
  return Json::parse(text, [&](int depth, Json::parse_event_t event, const Json& parsed) {
    using enum Json::parse_event_t;
    if (depth > deepest)
      throw bad_input("the JSON is nested too deeply; values may be nested {} deep at most",
                      deepest);
    if (event == object_start) open_objects.emplace_back();
    if (event == object_end) open_objects.pop_back();
    if (event == key && !open_objects.back().insert(parsed.get<std::string>()).second)
      throw bad_input("the key '{:.60}' is repeated", parsed.get<std::string>());
    return true;
  });
}

/// Linear between the counts that the file has. Outside them it is the most that could be.
double rate_of(const Roof& roof, int workers) {
  const auto above = roof.lower_bound(workers);
  if (above == roof.begin()) return above->second;
  const auto below = std::prev(above);
  if (above == roof.end()) return below->second * workers / below->first;
  return std::lerp(below->second, above->second,
                   static_cast<double>(workers - below->first) / (above->first - below->first));
}

}  // namespace

Machine parse_machine(const std::string& text, const std::string& file) {
  try {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
      throw bad_input("it is in UTF-16; save it as UTF-8");
    const Json json = parse_strictly(text);
    return read_machine({json, ""});
  } catch (const Json::exception& problem) {
    const std::string_view reason = problem.what();
    throw bad_input("{}: not valid JSON: {}", file,
                    reason.substr(0, reason.find("; last read")).substr(reason.find("] ") + 2));
  } catch (const Error& problem) {
    throw bad_input("{}: {}", file, problem.what());
  }
}

Bound bound(const Machine& machine, const Kernel& kernel, const Work& work, double working_set,
            int workers) {
  workers = std::min(workers, machine.cores);
  const auto& arithmetic = kernel.value_bytes == 4 ? machine.in_single : machine.in_double;
  Bound least{work.flops / rate_of(kernel.fused_only ? arithmetic.fused : arithmetic.best, workers),
              "arithmetic"};
  double held = 0;
  for (const Machine::Level& level : machine.levels) {
    if (held >= working_set) break;
    const double seconds =
        work.bytes * (1 - held / working_set) / rate_of(level.bandwidth, workers);
    if (seconds > least.seconds) least = {seconds, level.name};
    held += level.bytes * std::min<double>(workers, divide_up(machine.cores, level.cores));
  }
  return least;
}

}  // namespace ridgepoint::model
