#include <nlohmann/json.hpp>
#include <unistd.h>

#include "common/app/build_info.hpp"
#include "common/app/checkpoint.hpp"
#include "common/app/report.hpp"
#include "common/base/text.hpp"
#include "common/io/hdf5.hpp"
#include "common/parallel/device.hpp"
#include "common/parallel/topology.hpp"

namespace ridgepoint {
namespace {

Json as_json(const Figure& figure) {
  return std::visit([](const auto& value) { return Json(value); }, figure);
}

Json as_json(const Spread& spread) {
  return {{"min", spread.min}, {"mean", spread.mean}, {"max", spread.max}};
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json number_or_null(const std::optional<double>& number) { return number ? Json(*number) : Json(); }

Json environment_variable(const char* name) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value == nullptr ? Json() : Json(value);
}

std::string mpi_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string version = text.data();
  return version.substr(0, version.find_first_of(",\n"));
}

Json build() {
  Json libraries{{"mpi", mpi_version()},
                 {"hdf5", hdf5::library_version()},
                 {"papi", text_or_null(papi_version())}};
  for (const std::string& entry : split(build_info.libraries, ',')) {
    const auto name_and_version = split(entry, '=');
    libraries[name_and_version.front()] = text_or_null(name_and_version.back());
  }
  std::error_code ignored;
  return {{"version", build_info.version},
          {"commit", build_info.commit},
          {"sources", {{"kernels", build_info.kernels_hash}, {"rest", build_info.rest_hash}}},
          {"compiler", build_info.compiler},
          {"type", build_info.build_type},
          {"flags", build_info.flags},
          {"libraries", libraries},
          {"program", std::filesystem::read_symlink("/proc/self/exe", ignored).string()}};
}

Json machine(const Placement& placement, const std::optional<OtherLoad>& load) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  const Topology& node = topology();
  return {{"host", host.data()},
          {"nodes", placement.nodes},
          {"processor", text_or_null(node.processor)},
          {"device", text_or_null(device().name)},
          {"cores", node.cores},
          {"hardware_threads", node.hardware_threads},
          {"numa_domains", node.numa_domains},
          {"cache_bytes", node.cache_bytes},
          {"other_load", load ? Json(load->cores) : Json()},
          {"busy", load && load->is_busy},
          {"binding",
           {{"cores_of_ranks_on_first_node", placement.first_node_binding},
            {"oversubscribed", placement.oversubscribed},
            {"OMP_PROC_BIND", environment_variable("OMP_PROC_BIND")},
            {"OMP_PLACES", environment_variable("OMP_PLACES")}}}};
}

Json complete_deck(const Report& report) {
  Json deck = to_json(report.job.deck());
  for (const auto& [path, figure] : report.outcome.chosen) {
    Json& value = deck[Json::json_pointer("/" + join(deck::path_steps(path), "/"))];
    if (value.is_null()) value = as_json(figure);
  }
  return deck;
}

Json regions(const Profile& profile) {
  constexpr std::array kinds{"compute", "loop", "communication", "io", "waiting"};
  Json list = Json::array();
  for (const RegionProfile& region : profile.regions) {
    Json counters = Json::object();
    for (std::size_t n = 0; n < profile.events.size(); ++n) {
      const auto& count = region.counts[n];
      counters[profile.events[n].name] = count ? Json(*count) : Json();
    }
    list.push_back({{"path", region.path},
                    {"kind", kinds[static_cast<int>(region.kind)]},
                    {"calls", region.calls},
                    {"seconds", as_json(region.seconds)},
                    {"flops", region.work.flops},
                    {"bytes", region.work.bytes},
                    {"mpi_bytes", region.mpi_bytes},
                    {"mpi_messages", region.mpi_messages},
                    {"wait_seconds", as_json(region.wait_seconds)},
                    {"busy_seconds", as_json(region.busy_seconds)},
                    {"busiest_rank", region.busiest_rank},
                    {"counters", counters}});
    if (region.working_by_rank.empty()) continue;
    list.back()["working_by_rank"] = region.working_by_rank;
    list.back()["flops_by_rank"] = region.flops_by_rank;
  }
  return list;
}

Json main_loop(const Profile& profile) {
  Json nodes = Json::array();
  for (const auto& [host, working, waiting, latency] : profile.nodes) {
    nodes.push_back({{"host", host},
                     {"working_seconds", working},
                     {"wait_seconds", waiting},
                     {"latency_seconds", latency}});
  }
  return {{"ideal_seconds", number_or_null(profile.ideal_seconds)}, {"nodes", nodes}};
}

}  // namespace

bool App::keeps_checkpoints() const { return std::ranges::count(outputs, checkpoint_name) > 0; }

std::string self_description(const App& app) {
  Json variants = Json::object();
  for (const auto& [name, description] : app.variants) variants[name] = description;
  const SelfTest& test = app.self_test;
  const Json description{{"app", app.name},
                         {"variants", variants},
                         {"tuned", app.tuned},
                         {"checkpoints", app.keeps_checkpoints()},
                         {"build", build()},
                         {"self_test",
                          {{"deck", test.deck},
                           {"result", test.result},
                           {"tolerance", test.tolerance},
                           {"most", number_or_null(test.most)}}}};
  return description.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string run_record(const Report& report) {
  const Outcome& outcome = report.outcome;
  Json results = Json::object();
  for (const auto& [name, figure] : outcome.results) results[name] = as_json(figure);
  Json checks = Json::array();
  for (const Check& check : outcome.checks) {
    checks.push_back({{"name", check.name},
                      {"value", check.value},
                      {"limit", check.limit},
                      {"passed", check.passed()}});
  }
  Json missing = Json::object();
  for (const auto& [name, problem] : report.profile.events) {
    if (!problem.empty()) missing[name] = problem;
  }
  Json kernels = Json::array();
  for (const KernelReport& kernel : report.kernels)
    kernels.push_back(to_json(kernel, report.profile));
  Json record{{"format", record_format},
              {"app", report.app.name},
              {"variant", report.job.options().variant},
              {"variant_requested", report.variant_requested},
              {"ranks", report.job.comm().size()},
              {"threads", report.placement.threads},
              {"status", static_cast<int>(outcome.status())},
              {"restarted", report.job.options().restart},
              {"command", report.command},
              {"started", report.started},
              {"deck", complete_deck(report)},
              {"build", build()},
              {"machine", machine(report.placement, report.other_load)},
              {"fom", {{"value", outcome.figure_of_merit}, {"unit", outcome.unit}}},
              {"results", results},
              {"answer", outcome.answer},
              {"checks", checks},
              {"balance", report.app.balance},
              {"warnings", report.job.warnings()},
              {"memory",
               {{"peak_rank_bytes", report.peak_rank_bytes},
                {"peak_total_bytes", report.peak_total_bytes}}},
              {"joules",
               {{"rapl", number_or_null(report.energy.rapl)},
                {"nvml", number_or_null(report.energy.nvml)}}},
              {"missing_counters", missing},
              {"regions", regions(report.profile)},
              {"main_loop", main_loop(report.profile)},
              {"kernels", kernels}};
  std::vector<std::string> files = report.job.output().files();
  if (outcome.status() == Status::done) std::erase(files, checkpoint_name);  // which is about to go
  record["files"] = files;
  return record.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace ridgepoint
