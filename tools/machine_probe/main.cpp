#include <nlohmann/json.hpp>
#include <unistd.h>

#include <thread>

#include "common/app/program.hpp"
#include "common/app/tool_options.hpp"
#include "common/io/files.hpp"
#include "common/model/sampling.hpp"
#include "common/parallel/device.hpp"
#include "common/parallel/other_load.hpp"
#include "common/parallel/threads.hpp"
#include "common/parallel/topology.hpp"
#include "tools/machine_probe/device.hpp"
#include "tools/machine_probe/machine_file.hpp"

namespace ridgepoint::probe {
namespace {

struct Request {
  std::filesystem::path out = "machine.json";
  double seconds = 50;
  bool overwrite = false;
  bool allow_busy = false;
  bool quiet = false;
  std::string answer;  ///< to --help or --version
};

Request parse(int argc, char** argv) {
  Request request;
  const ToolHelp help{
      .program = "machine_probe",
      .launcher = "mpirun -n CORES ",
      .description =
          "Measures this node's peak flop rates and its cache and memory bandwidths (the roofs of "
          "the\n"
          "roofline model), and writes them to a machine file for the miniapps' --machine option.\n"
          "Run it on an idle node, with one MPI rank for each core, or in a GPU build for each "
          "GPU.",
      .footer =
          "Example, for a node with 8 cores:\n"
          "  mpirun -n 8 machine_probe --out machine.json\n\n"
          "Exit status: 0 on success, 1 after a run-time failure, 2 if the command line is "
          "invalid."};
  const std::vector<ToolOption> options{
      {"--out", &request.out, "FILE", "Write the machine file here (default: machine.json)"},
      {"--seconds", &request.seconds, "S", "Measure for about this many seconds (default: 50)"},
      {"--overwrite", &request.overwrite, "", "Replace the machine file if it already exists"},
      {"--allow-busy", &request.allow_busy, "",
       "Measure although other programs or ranks share the cores"},
      {"--quiet", &request.quiet, "", "Print only warnings and errors"}};
  request.answer = parse_tool_options(help, options, argc, argv);
  if (!(request.seconds > 0 && request.seconds <= 3600))
    throw bad_input("--seconds must be above 0 and at most 3600");
  return request;
}

void check_destination(const Request& request) {
  const std::filesystem::path& out = request.out;
  if (!out.has_filename() || is_directory(out))
    throw bad_input("--out must name a file, and '{}' does not", out.string());
  if (exists(out) && !is_regular_file(out))
    throw bad_input("--out: {} exists and is not an ordinary file; choose another name",
                    out.string());
  if (exists(out) && !request.overwrite)
    throw bad_input("{} exists; choose another --out, or add --overwrite", out.string());
  const std::filesystem::path folder = absolute(out).parent_path();
  if (!is_directory(folder) || access(folder.c_str(), W_OK) != 0)
    throw bad_input("--out: {} is not a folder that can be written to; choose another location",
                    folder.string());
}

void advise(int workers) {
  if (workers >= topology().cores) return;
  fmt::print(stderr,
             "machine_probe: warning: only {} of {} cores will be measured; start one rank for "
             "each core\n",
             workers, topology().cores);
}

/// Returns whether the node is busy, which only --allow-busy lets pass.
bool check_for_other_load(const Request& request, const Placement& placement,
                          const LoadMeter& meter) {
  const OtherLoad load = meter.other_load().value_or(OtherLoad{});
  const bool is_busy = placement.oversubscribed || load.is_busy;
  if (!is_busy || request.allow_busy) return is_busy;
  throw Comm::world().shared(failure(
      "{}, so the rates would be too low and no file is written; {}, or add --allow-busy",
      placement.oversubscribed ? "ranks or threads share cores"
                               : fmt::format("other programs are using {:.1f} cores", load.cores),
      placement.oversubscribed ? "give each its own core" : "use an idle node"));
}

/// No core works faster in company, or at a fraction of a gigahertz.
void warn_if_disturbed(const Json& file) {
  const Json& rates = file["summary"];
  const double each = rates["node_gflops_double"].get<double>() / rates["workers"].get<double>();
  if (each < 1.3 * rates["core_gflops_double"].get<double>() && file["clock_ghz"] > 0.7) return;
  fmt::print(stderr,
             "machine_probe: warning: the measurements contradict each other, probably because "
             "other programs were running; run it again on an idle node, or with more --seconds\n");
}

std::optional<MessageRates> probe_messages(const Request& request) {
  if (Comm::world().size() == 1) return std::nullopt;
  return measure_messages(Comm::world(), request.seconds / 50);
}

Json probe_device(const Request& request, const Placement& placement) {
  const Json found = measure_device(Comm::world().node(), request.seconds);
  return device_file(found, probe_messages(request), placement.nodes);
}

/// Only the root gets the file.
Json probe_cores(const Request& request, const Placement& placement) {
  const Comm world = Comm::world();
  const Comm node = world.node();
  const int workers = node.sum(thread_count());
  const auto memory = static_cast<double>(workers * model::level_sizes(workers).back().bytes);
  require_memory(world, node.is_root() ? 1.1 * memory : 0, "the probe");
  if (world.is_root()) advise(workers);

  Measurements found;
  if constexpr (!is_gpu_build) {
    if (node.any(world.is_root()))
      found = measure(node, request.seconds, world.is_root() && !request.quiet);
  }
  const std::optional<MessageRates> messages = probe_messages(request);
  Json file;
  world.on_root([&] {
    file = machine_file(found, messages, placement.nodes);
    warn_if_disturbed(file);
  });
  return file;
}

void run(const Request& request, const Placement& placement) {
  const Comm world = Comm::world();
  world.on_root([&] { check_destination(request); });
  const LoadMeter meter(world);
  if (!request.allow_busy) {
    std::this_thread::sleep_for(std::chrono::duration<double>(2 * LoadMeter::shortest_seconds));
    check_for_other_load(request, placement, meter);
  }
  Json file = (memory_is_separate() ? probe_device : probe_cores)(request, placement);
  file["busy"] = check_for_other_load(request, placement, meter);
  world.on_root([&] {
    write_text(request.out, file.dump(1, ' ', false, Json::error_handler_t::replace) + "\n");
    if (file["busy"])
      fmt::print(stderr,
                 "machine_probe: warning: the cores were shared, so the rates are too low\n");
    if (request.quiet) return;
    fmt::print("{}\n  written to {}\n", memory_is_separate() ? device_summary(file) : summary(file),
               request.out.string());
  });
}

}  // namespace
}  // namespace ridgepoint::probe

int main(int argc, char** argv) {
  using namespace ridgepoint;
  return run_program("machine_probe", argc, argv, [&](const Placement& placement) {
    const probe::Request request = Comm::world().together([&] { return probe::parse(argc, argv); });
    if (request.answer.empty()) {
      probe::run(request, placement);
    } else if (Comm::world().is_root()) {
      fmt::print("{}", request.answer);
    }
  });
}
