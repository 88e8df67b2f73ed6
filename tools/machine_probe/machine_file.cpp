#include "tools/machine_probe/machine_file.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

#include "common/app/build_info.hpp"
#include "common/base/text.hpp"
#include "common/model/machine.hpp"
#include "common/model/sampling.hpp"
#include "common/parallel/device.hpp"
#include "common/parallel/topology.hpp"
#include "common/simd/width.hpp"

namespace ridgepoint::probe {
namespace {

double four_digits(double value) { return parse_number(fmt::format("{:.4g}", value)).value_or(0); }

Json scaled(const Rates& rates, double scale, Json object = Json::object()) {
  for (const auto& [name, rate] : rates) object[name] = four_digits(rate * scale);
  return object;
}

/// The share of the shorter of two transfers that is hidden behind the longer. With u = 1 - overlap
/// and x the time of this level's own link, a copy here takes far = x + u near. Beside enough work
/// in the nearer level, u x of that is `exposed`.
double overlap(double near, double far, double exposed) {
  const double square = far * far - 4 * near * exposed;
  return square < 0 ? 0 : std::clamp(1 - (far - std::sqrt(square)) / (2 * near), 0.0, 1.0);
}

Json core(Rates rates, double clock, int bytes) {
  const double split = 2 / (3 / rates.at("neighbours") - 1 / rates.at("load"));
  rates["split_load"] = split > 0 ? std::min(split, rates.at("load")) : rates.at("load");
  rates.erase("neighbours");
  return scaled(rates, 1 / clock, {{"bytes", bytes}});
}

Json level(const Measurements& found, std::size_t number) {
  const std::vector<model::LevelSize> sizes = model::level_sizes(1);
  const LevelDetail& detail = found.details[number];
  Json json{{"name", sizes[number].name}};
  if (number + 1 < sizes.size()) {
    const int cache = sizes[number].name[1] - '1';
    json["bytes"] = topology().cache_bytes[cache];
    json["cores"] = std::max<Index>(topology().cores_per_cache[cache], 1);
  }
  for (const auto& [workers, team] : found.teams) {
    json["bandwidth"].push_back(
        scaled(team.levels[number], 1e-9,
               {{"workers", workers}, {"working_set", model::level_sizes(workers)[number].bytes}}));
  }
  const auto alone = [&](std::size_t n) { return 1 / found.teams.at(1).levels[n].at("copy"); };
  for (std::size_t near = 0; near < number; ++near) {
    const std::string& name = sizes[near].name;
    json["overlap"][name] =
        four_digits(overlap(alone(near), alone(number),
                            1 / detail.copy_here.at(name) - 1 / detail.copy_there.at(name)));
  }
  for (const auto& [count, rate] : detail.streams)
    json["streams"].push_back({{"count", count}, {"load", four_digits(rate * 1e-9)}});
  for (const auto& [name, rate] : detail.random) json["random_ns"][name] = four_digits(1e9 / rate);
  return json;
}

Json mpi(const std::optional<MessageRates>& messages, int nodes) {
  if (!messages) {
    return {{"latency_us", nullptr},
            {"bandwidth_gbs", nullptr},
            {"reason", "the probe ran on one rank; start it with mpirun -n 2 or more"}};
  }
  return {{"latency_us", four_digits(messages->latency * 1e6)},
          {"bandwidth_gbs", four_digits(messages->bandwidth * 1e-9)},
          {"between", nodes > 1 ? "two nodes" : "two ranks of one node"}};
}

Json file_heading(const std::string& name) {
  return {{"format", model::machine_format},
          {"kind", model::machine_kind},
          {"name", name.empty() ? "unknown processor" : name},
          {"source", "measured"},
          {"date", utc_now("%FT%TZ")},
          {"build", {{"commit", build_info.commit}, {"flags", build_info.flags}}},
          {"summary", nullptr}};
}

}  // namespace

Json device_file(const Json& found, const std::optional<MessageRates>& messages, int nodes) {
  Json file = file_heading(is_gpu_build ? device().name : topology().processor);
  file["device"] = true;
  file.update(found);
  file["mpi"] = mpi(messages, nodes);
  return file;
}

Json machine_file(const Measurements& found, const std::optional<MessageRates>& messages,
                  int nodes) {
  const Topology& node = topology();
  Json file = file_heading(node.processor);
  file["topology"] = {{"cores", node.cores},
                      {"hardware_threads", node.hardware_threads},
                      {"numa_domains", node.numa_domains}};
  file["clock_ghz"] = four_digits(found.clock * 1e-9);
  file["core"] = {core(found.scalar, found.clock, 8),
                  core(found.vector, found.clock, simd::native_bytes)};
  for (const auto& [workers, team] : found.teams) {
    file["compute"].push_back({{"workers", workers},
                               {"double", scaled(team.in_double, 1e-9)},
                               {"single", scaled(team.in_single, 1e-9)}});
  }
  for (std::size_t n = 0; n < found.details.size(); ++n) file["levels"].push_back(level(found, n));
  file["mpi"] = mpi(messages, nodes);
  const Json memory = file["levels"].back()["bandwidth"];
  const Json compute = file["compute"];
  file["summary"] = {{"core_gflops_double", compute.front()["double"]["fma"]},
                     {"core_load_gbs", memory.front()["load"]},
                     {"workers", compute.back()["workers"]},
                     {"node_gflops_double", compute.back()["double"]["fma"]},
                     {"node_load_gbs", memory.back()["load"]}};
  return file;
}

std::string summary(const Json& machine) {
  const auto row = [](const std::string& label, const Json& workers, const Json& rates,
                      std::initializer_list<const char*> names) {
    std::string text = fmt::format("  {:<10}{:>8}", label, workers.get<int>());
    for (const char* name : names) text += fmt::format("{:>12.1f}", rates[name].get<double>());
    return text + "\n";
  };
  constexpr std::string_view heading = "\n  {:<10}{:>8}{:>12}{:>12}{:>12}{:>12}\n";
  std::string text =
      fmt::format("{}: {} cores at {:.2f} GHz, measured\n", machine["name"].get<std::string>(),
                  topology().cores, machine["clock_ghz"].get<double>());
  text += fmt::format(heading, "Gflop/s", "workers", "scalar", "SIMD", "FMA", "FMA + add");
  for (const char* precision : {"double", "single"}) {
    for (const Json& team : machine["compute"])
      text += row(precision, team["workers"], team[precision],
                  {"scalar", "simd", "fma", "fma_and_add"});
  }
  text += fmt::format(heading, "GB/s", "workers", "load", "copy", "update", "triad");
  for (const Json& each : machine["levels"]) {
    for (const Json& team : each["bandwidth"])
      text += row(each["name"], team["workers"], team, {"load", "copy", "update", "triad"});
  }
  text +=
      "\n  workers: the number of cores that ran the loop at once; each rate is their total.\n"
      "  FMA: fused multiply-add. load, copy, update, triad: loops that read one array, copy it,\n"
      "  rewrite it in place, or combine two arrays into a third.\n";
  const Json& messages = machine["mpi"];
  if (messages.contains("reason"))
    return text + fmt::format("\n  MPI: not measured: {}\n", messages["reason"].get<std::string>());
  return text + fmt::format(
                    "\n"
                    "  MPI between {}: latency {:.2f} us, bandwidth {:.1f} GB/s\n",
                    messages["between"].get<std::string>(), messages["latency_us"].get<double>(),
                    messages["bandwidth_gbs"].get<double>());
}

}  // namespace ridgepoint::probe
