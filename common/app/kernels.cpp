#include "common/app/kernels.hpp"

#include <nlohmann/json.hpp>

#include "common/parallel/device.hpp"

namespace ridgepoint {
namespace {

/// Adds up the kernel's regions. Returns their calls.
double add_regions(KernelReport& report, const Profile& profile) {
  double calls = 0;
  for (const RegionProfile& region : profile.regions) {
    if (!region.path.starts_with(report.kernel.within + "/") ||
        !region.path.ends_with("/" + report.kernel.name))
      continue;
    calls += static_cast<double>(region.calls);
    report.timing.seconds += region.seconds.max;
    report.timing.work.flops += region.work.flops;
    report.timing.work.bytes += region.work.bytes;
    report.counts.resize(region.counts.size());
    for (std::size_t n = 0; n < region.counts.size(); ++n) {
      if (const auto& count = region.counts[n])
        report.counts[n] = report.counts[n].value_or(0) + *count;
    }
  }
  return calls;
}

double updates_of(const model::Kernel& kernel, const Work& work) {
  Work one;
  for (const model::Loop& loop : kernel.loops) {
    one.flops += loop.flops();
    one.bytes += traffic(loop, kernel.value_bytes);
  }
  if (one.flops > 0) return work.flops / one.flops;
  return one.bytes > 0 ? work.bytes / one.bytes : 0;
}

Json to_json(const model::Loop& loop, int value_bytes) {
  Json arrays = Json::array();
  for (const model::Access& access : loop.arrays) {
    arrays.push_back({{"name", access.array},
                      {"reads", access.reads},
                      {"written", access.written},
                      {"random", access.random},
                      {"item_bytes", access.item_bytes > 0 ? access.item_bytes : value_bytes}});
  }
  return {{"name", loop.name},     {"adds", loop.adds},     {"multiplies", loop.multiplies},
          {"fused", loop.fused},   {"bundle", loop.bundle}, {"shuffled", loop.shuffled},
          {"symbol", loop.symbol}, {"arrays", arrays}};
}

void add_loops(Json& json, const KernelReport& report) {
  const model::Kernel& kernel = report.kernel;
  json["updates"] = report.timing.updates;
  json["grid"] = kernel.grid;
  json["block"] = kernel.block;
  for (const model::Loop& loop : kernel.loops)
    json["loops"].push_back(to_json(loop, kernel.value_bytes));
  json["reuse"] = Json::array();
  for (const auto& [bytes, in, out] : kernel.reuse)
    json["reuse"].push_back({{"bytes", bytes}, {"values_in", in}, {"values_out", out}});
}

}  // namespace

std::vector<KernelReport> report_kernels(const std::vector<model::Kernel>& kernels,
                                         const Profile& profile, int ranks,
                                         const Placement& placement,
                                         const std::optional<model::Machine>& machine) {
  const auto ranks_on_a_node = static_cast<int>(divide_up(ranks, placement.nodes));
  std::vector<KernelReport> reports;
  for (const model::Kernel& kernel : kernels) {
    KernelReport report{.kernel = kernel, .timing = kernel.timing.value_or(model::Timing{})};
    const double calls = kernel.timing ? 1 : add_regions(report, profile);
    model::Timing& timing = report.timing;
    if (!(timing.seconds > 0 && timing.work.flops + timing.work.bytes > 0)) continue;
    if (timing.updates == 0) timing.updates = updates_of(kernel, timing.work);
    if (timing.threads == 0)
      timing.threads = is_gpu_build ? 1 : placement.threads;  // a GPU is one worker
    if (kernel.working_set == 0) report.kernel.working_set = timing.work.bytes / calls / ranks;
    report.workers = ranks_on_a_node * timing.threads;
    if (machine) {
      report.bound = bound(*machine, kernel, timing.work * (1.0 / placement.nodes),
                           report.kernel.working_set * ranks_on_a_node, report.workers);
    }
    reports.push_back(std::move(report));
  }
  return reports;
}

Json to_json(const KernelReport& report, const Profile& profile) {
  const model::Kernel& kernel = report.kernel;
  Json counters = Json::object();
  for (std::size_t n = 0; n < report.counts.size(); ++n) {
    const auto& count = report.counts[n];
    counters[profile.events[n].name] = count ? Json(*count) : Json();
  }
  Json json{{"name", kernel.name},
            {"seconds", report.timing.seconds},
            {"flops", report.timing.work.flops},
            {"bytes", report.timing.work.bytes},
            {"counters", counters},
            {"threads", report.timing.threads},
            {"value_bytes", kernel.value_bytes},
            {"vectorised", kernel.vectorised},
            {"fused_only", kernel.fused_only},
            {"working_set", kernel.working_set},
            {"idioms", kernel.idioms},
            {"streams", kernel.streams},
            {"bound", nullptr}};
  if (const auto& bound = report.bound) {
    json["bound"] = {{"seconds", bound->seconds},
                     {"fraction", bound->seconds / report.timing.seconds},
                     {"limit", bound->limit}};
  }
  if (!kernel.loops.empty()) add_loops(json, report);
  return json;
}

}  // namespace ridgepoint
