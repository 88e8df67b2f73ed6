#include "common/parallel/topology.hpp"

#include <hwloc.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include <filesystem>
#include <fstream>
#include <limits>
#include <memory>
#include <optional>

#include "common/base/text.hpp"

namespace ridgepoint {
namespace {

namespace fs = std::filesystem;

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// With OMP_PROC_BIND, OpenMP pins the first thread before main() starts. The process then seems to
/// have one core, and only OpenMP's places still show the others.
void add_openmp_places([[maybe_unused]] hwloc_bitmap_t bound) {
#ifdef _OPENMP
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> processors(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, processors.data());
    for (const int processor : processors) hwloc_bitmap_set(bound, processor);
  }
#endif
}

std::vector<int> find_bound_cores(hwloc_topology_t machine, hwloc_obj_type_t core_type) {
  const std::unique_ptr<hwloc_bitmap_s, void (*)(hwloc_bitmap_t)> bound(hwloc_bitmap_alloc(),
                                                                        hwloc_bitmap_free);
  if (hwloc_get_cpubind(machine, bound.get(), HWLOC_CPUBIND_PROCESS) != 0) {
    hwloc_bitmap_fill(bound.get());
  }
  add_openmp_places(bound.get());
  std::vector<int> cores;
  for (int n = 0; n < hwloc_get_nbobjs_by_type(machine, core_type); ++n) {
    hwloc_const_cpuset_t core = hwloc_get_obj_by_type(machine, core_type, n)->cpuset;
    // A core goes by the system's number for its first hardware thread, as in taskset.
    if (hwloc_bitmap_intersects(core, bound.get()) != 0) cores.push_back(hwloc_bitmap_first(core));
  }
  return cores;
}

Topology read_topology() {
  Topology found{.bound_cores = {0}};
  hwloc_topology_t machine = nullptr;
  if (hwloc_topology_init(&machine) != 0) return found;
  const std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)> owner(machine,
                                                                          hwloc_topology_destroy);
  if (hwloc_topology_load(machine) != 0) return found;

  const bool knows_cores = hwloc_get_nbobjs_by_type(machine, HWLOC_OBJ_CORE) > 0;
  const hwloc_obj_type_t core_type = knows_cores ? HWLOC_OBJ_CORE : HWLOC_OBJ_PU;
  found.cores = hwloc_get_nbobjs_by_type(machine, core_type);
  found.hardware_threads = hwloc_get_nbobjs_by_type(machine, HWLOC_OBJ_PU);
  found.numa_domains = hwloc_get_nbobjs_by_type(machine, HWLOC_OBJ_NUMANODE);
  found.bound_cores = find_bound_cores(machine, core_type);
  if (hwloc_obj_t package = hwloc_get_obj_by_type(machine, HWLOC_OBJ_PACKAGE, 0)) {
    if (const char* model = hwloc_obj_get_info_by_name(package, "CPUModel")) {
      found.processor = trim(model);
    }
  }
  constexpr std::array levels{HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L3CACHE};
  for (std::size_t level = 0; level < levels.size(); ++level) {
    if (hwloc_obj_t cache = hwloc_get_obj_by_type(machine, levels[level], 0)) {
      found.cache_bytes[level] = static_cast<Index>(cache->attr->cache.size);
      found.cores_per_cache[level] =
          hwloc_get_nbobjs_inside_cpuset_by_type(machine, cache->cpuset, core_type);
    }
  }
  return found;
}

/// The number that follows `label` in a file of the kernel's; the first number if it is empty.
std::optional<double> number_in(const fs::path& file, std::string_view label = "") {
  std::ifstream stream(file);
  std::string word;
  while (!label.empty() && stream >> word && word != label) {
  }
  return stream >> word ? parse_number(word) : std::nullopt;
}

/// The tightest limit on this process's control group and those above it, in version 1 or 2.
double control_group_limit() {
  double limit = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const auto fields = split(line, ':');
    if (fields.size() != 3 || !(fields[1].empty() || fields[1] == "memory")) continue;
    const fs::path mount = fs::path("/sys/fs/cgroup") / fields[1];
    const char* const name = fields[1].empty() ? "memory.max" : "memory.limit_in_bytes";
    for (fs::path group = fs::path(fields[2]).relative_path();; group = group.parent_path()) {
      limit = std::min(limit, number_in(mount / group / name).value_or(unlimited));
      if (group.empty()) break;
    }
  }
  return limit;
}

}  // namespace

const Topology& topology() {
  static const Topology found = read_topology();
  return found;
}

Index cache_per_core() {
  Index bytes = Index{256} << 10U;
  for (int level = 0; level < 3; ++level) {
    // hwloc shows Xeon Phi's MCDRAM in cache mode as an L3, but it is as slow to reach as memory.
    if (topology().cache_bytes[level] >= Index{2} << 30U) continue;
    bytes = std::max(bytes, topology().cache_bytes[level] /
                                std::max<Index>(topology().cores_per_cache[level], 1));
  }
  return bytes;
}

Index l2_per_core() {
  return topology().cache_bytes[1] / std::max<Index>(topology().cores_per_cache[1], 1);
}

double available_node_memory() {
  const double free = 1024 * number_in("/proc/meminfo", "MemAvailable:").value_or(unlimited);
  return std::min(free, control_group_limit());
}

double available_address_space() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  return static_cast<double>(limit.rlim_cur) -
         1024 * number_in("/proc/self/status", "VmSize:").value_or(0);
}

double peak_resident_bytes() { return 1024 * number_in("/proc/self/status", "VmHWM:").value_or(0); }

}  // namespace ridgepoint
