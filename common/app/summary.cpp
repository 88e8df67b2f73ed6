#include <algorithm>

#include "common/app/report.hpp"
#include "common/base/text.hpp"
#include "common/parallel/device.hpp"

namespace ridgepoint {
namespace {

/// Regions with less than this share of the run are left to run.json.
constexpr double least_share_shown = 0.002;

std::string checks_line(const std::vector<Check>& checks) {
  std::vector<std::string> verdicts;
  verdicts.reserve(checks.size());
  for (const Check& check : checks) {
    verdicts.push_back(check.passed() ? check.name + " passed"
                                      : fmt::format("{} FAILED ({:.3g}, limit {:.3g})", check.name,
                                                    check.value, check.limit));
  }
  return join(verdicts);
}

std::string files_line(const Job& job) {
  constexpr std::size_t most_named = 6;
  std::vector<std::string> files = job.output().files();
  if (files.empty()) return job.folder().string();
  const std::size_t count = files.size();
  files.erase(files.begin(), files.end() - static_cast<Index>(std::min(count, most_named)));
  if (count > most_named) files.push_back(fmt::format("and {} more", count - most_named));
  return fmt::format("{} ({})", job.folder().string(), join(files));
}

std::string rate(double amount, double seconds) {
  return amount > 0 && seconds > 0 ? fmt::format("{:.1f}", amount / seconds / 1e9) : "";
}

std::string region_row(const RegionProfile& region, double total_seconds) {
  const std::string name = std::string(2 * std::ranges::count(region.path, '/'), ' ') +
                           region.path.substr(region.path.rfind('/') + 1);
  std::string row = fmt::format("  {:<22}{:>8}{:>9.3f}{:>9.3f}{:>9.3f}{:>6.0f}%{:>9}{:>8}{:>10}",
                                name, region.calls, region.seconds.min, region.seconds.mean,
                                region.seconds.max, 100 * region.seconds.mean / total_seconds,
                                rate(region.work.flops, region.seconds.max),
                                rate(region.work.bytes, region.seconds.max),
                                region.mpi_bytes > 0 ? with_prefix(region.mpi_bytes, "B") : "");
  for (const auto& count : region.counts) {
    if (count) row += fmt::format("{:>19}", *count);
  }
  return row.substr(0, row.find_last_not_of(' ') + 1) + "\n";
}

std::string region_table(const Profile& profile) {
  double total = 0;
  for (const RegionProfile& region : profile.regions) {
    if (region.path.find('/') == std::string::npos) total += region.seconds.mean;
  }
  std::string table =
      fmt::format("  {:<22}{:>8}{:>9}{:>9}{:>9}{:>7}{:>9}{:>8}{:>10}", "region", "calls", "min s",
                  "mean s", "max s", "share", "Gflop/s", "GB/s", "MPI sent");
  for (const auto& [name, problem] : profile.events) {
    if (problem.empty()) table += fmt::format(" {:>18}", name);
  }
  table += "\n";
  for (const RegionProfile& region : profile.regions) {
    if (region.seconds.max >= least_share_shown * total) table += region_row(region, total);
  }
  return table +
         "\n"
         "  region: a timed part of the program; an indented region is part of the one above it.\n"
         "  min, mean, max s: seconds in the region, over the ranks. share: mean time / total "
         "time.\n"
         "  Gflop/s, GB/s: the flops and memory traffic that the code declares (not hardware "
         "counts),\n"
         "  summed over the ranks and divided by the max time. MPI sent: bytes sent by all "
         "ranks.\n";
}

std::string energy_line(const UsedEnergy& energy) {
  std::vector<std::string> parts;
  if (energy.rapl) parts.push_back(with_prefix(*energy.rapl, "J") + " by the processors (RAPL)");
  if (energy.nvml) parts.push_back(with_prefix(*energy.nvml, "J") + " by the GPUs (NVML)");
  return parts.empty() ? "not measured: neither RAPL nor NVML has counted on every node"
                       : join(parts) + ", in the main loop";
}

std::string kernel_table(const Report& report) {
  if (!report.machine) return {};
  std::string table = fmt::format("\n  {:<22}{:>8}{:>11}{:>11}{:>9}  {}\n", "kernel", "workers",
                                  "time s", "bound s", "reached", "limit");
  for (const auto& [kernel, timing, workers, counts, bound] : report.kernels) {
    if (!bound) continue;
    table += fmt::format("  {:<22}{:>8}{:>11.3g}{:>11.3g}{:>8.0f}%  {}{}\n", kernel.name, workers,
                         timing.seconds, bound->seconds, 100 * bound->seconds / timing.seconds,
                         bound->limit, bound->limit == "arithmetic" ? "" : " bandwidth");
  }
  return table + fmt::format(
                     "\n"
                     "  workers: ranks x threads on one node. bound: the shortest time that the "
                     "roofline model\n"
                     "  allows for the declared flops and bytes. reached: bound / time. limit: "
                     "what sets the bound.\n"
                     "  The peak rates are those of {} ({}).\n",
                     report.machine->name, report.machine->source);
}

}  // namespace

void add_device_memory(Description& lines, double bytes) {
  if (memory_is_separate())
    lines.emplace_back("device memory",
                       fmt::format("about {} per rank (estimated)", with_prefix(bytes, "B")));
}

std::string tabulate(const Description& lines) {
  std::string text;
  for (const auto& [label, line] : lines) text += fmt::format("  {:<15}{}\n", label, line);
  return text;
}

std::string run_summary(const Report& report) {
  const Outcome& outcome = report.outcome;
  const std::string& variant = report.job.options().variant;
  Description lines = outcome.description;
  lines.emplace_back("speed", with_prefix(outcome.figure_of_merit, outcome.unit));
  lines.emplace_back("memory", with_prefix(report.peak_rank_bytes, "B") +
                                   " at peak on the rank that used the most (measured)");
  if (report.job.options().energy) lines.emplace_back("energy used", energy_line(report.energy));
  if (report.other_load && report.other_load->is_busy) {
    lines.emplace_back(
        "busy node", fmt::format("other programs used {:.1f} cores, so the timings are unreliable",
                                 report.other_load->cores));
  }
  lines.emplace_back("checks", checks_line(outcome.checks));
  for (const auto& [name, problem] : report.profile.events) {
    if (!problem.empty()) lines.emplace_back("not counted", fmt::format("{}: {}", name, problem));
  }
  lines.emplace_back("results", files_line(report.job));
  return fmt::format("{}, variant {}{}, on {} with {} per rank\n{}\n{}", report.app.name, variant,
                     variant == report.app.tuned || lower_case(report.variant_requested) == "tuned"
                         ? " (tuned)"
                         : "",
                     format_count(report.job.comm().size(), "rank"),
                     format_count(report.placement.threads, "thread"), tabulate(lines),
                     region_table(report.profile) + kernel_table(report));
}

}  // namespace ridgepoint
