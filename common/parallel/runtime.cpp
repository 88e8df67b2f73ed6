#include "common/parallel/runtime.hpp"

#include <fmt/ranges.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include <algorithm>
#include <cstdlib>

#include "common/base/text.hpp"
#include "common/parallel/kokkos.hpp"
#include "common/parallel/threads.hpp"
#include "common/parallel/topology.hpp"

namespace ridgepoint {
namespace {

int nodes_of_job = 1;

std::vector<std::vector<int>> cores_of_ranks(const Comm& node) {
  std::vector<std::vector<int>> cores;
  for (const auto& list :
       node.all_gather(fmt::format("{}", fmt::join(topology().bound_cores, ",")))) {
    auto& of_rank = cores.emplace_back();
    for (const std::string& core : split(list, ',')) of_rank.push_back(std::stoi(core));
  }
  return cores;
}

/// {0, 1, 2, 5} gives "0-2,5".
std::string as_ranges(const std::vector<int>& numbers) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    ranges.push_back(first == last ? std::to_string(numbers[first])
                                   : fmt::format("{}-{}", numbers[first], numbers[last]));
  }
  return join(ranges, ",");
}

/// Only the outermost level of a list counts; 0 if the variable is not set.
int threads_in(const char* variable) {
  const char* const text = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe)
  const double number = text == nullptr ? 0 : parse_number(split(text, ',')[0]).value_or(0);
  return static_cast<int>(std::clamp(number, 0.0, 4096.0));
}

#ifdef _OPENMP
int openmp_threads() { return omp_get_max_threads(); }
void set_openmp_threads(int threads) { omp_set_num_threads(threads); }
#else
int openmp_threads() { return 1; }
void set_openmp_threads(int /*threads*/) {}
#endif

}  // namespace

int fair_thread_count(const std::vector<std::vector<int>>& cores_of_rank, int rank) {
  const std::vector<int>& mine = cores_of_rank[rank];
  const auto sharers = std::ranges::count_if(cores_of_rank, [&](const std::vector<int>& theirs) {
    return std::ranges::find_first_of(mine, theirs) != mine.end();
  });
  return static_cast<int>(std::max<Index>(1, std::ssize(mine) / std::max<Index>(sharers, 1)));
}

Runtime::Runtime(int& argc, char**& argv) {
  // The data sieving of Open MPI 4.1 returns zeros where ranks read overlapping parts of a file,
  // and is reported to lose writes too. No other thread exists yet.
  for (const char* name :
       {"OMPI_MCA_fbtl_posix_read_datasieving", "OMPI_MCA_fbtl_posix_write_datasieving"})
    setenv(name, "0", 0);  // NOLINT(concurrency-mt-unsafe)
  const int for_openmp = threads_in("OMP_NUM_THREADS");
  const int requested = for_openmp > 0 ? for_openmp : threads_in("KOKKOS_NUM_THREADS");
  // Kokkos 3 aborts if its own variable differs from the number that it is given.
  unsetenv("KOKKOS_NUM_THREADS");  // NOLINT(concurrency-mt-unsafe)
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const Comm world = Comm::world();
  const Comm node = world.node();
  const auto cores = cores_of_ranks(node);
  const int fair = world.min(fair_thread_count(cores, node.rank()));
  initialize_kokkos(requested > 0 ? requested : fair, node.rank());

  const int threads = thread_count();
  const int per_core = topology().hardware_threads / topology().cores;
  const bool crowded = node.sum(threads) > topology().hardware_threads ||
                       threads > per_core * std::ssize(topology().bound_cores);
  nodes_of_job = placement_.nodes = world.sum(node.is_root() ? 1 : 0);
  placement_.threads = world.max(threads);
  placement_.threads_refused = threads < for_openmp;
  placement_.oversubscribed = world.any(crowded);
  if (world.is_root()) {
    for (const auto& of_rank : cores) placement_.first_node_binding.push_back(as_ranges(of_rank));
  }
}

Runtime::~Runtime() {
  Kokkos::finalize();
  MPI_Finalize();
}

std::shared_ptr<void> guest_runtime(const Comm& comm) {
  // Kokkos cannot be started a second time, so this share of it lasts until the program ends.
  static std::shared_ptr<void> kokkos;
  const Comm node = comm.node();
  const int fair = comm.min(fair_thread_count(cores_of_ranks(node), node.rank()));
  nodes_of_job = std::max(nodes_of_job, comm.sum(node.is_root() ? 1 : 0));
  comm.together([&] {
    if (Kokkos::is_initialized()) return;
    require_gpu();
    const int programs = openmp_threads();
    const int for_kokkos = threads_in("KOKKOS_NUM_THREADS");
    const int for_openmp = threads_in("OMP_NUM_THREADS") > 0 ? programs : std::min(programs, fair);
    initialize_kokkos(for_kokkos > 0 ? for_kokkos : for_openmp, node.rank());
    set_openmp_threads(programs);
    kokkos.reset(&kokkos, [](void* /*nothing*/) {
      lend_kokkos_to_this_thread();
      if (Kokkos::is_initialized()) Kokkos::finalize();
    });
  });
  lend_kokkos_to_this_thread();
  return kokkos;
}

bool job_spans_nodes() { return nodes_of_job > 1; }

void require_device_memory(const Comm& comm, double bytes_of_this_rank, const std::string& what) {
  comm.together([&] {
    const Device own = device();
    if (own.free_bytes == 0 || bytes_of_this_rank <= own.free_bytes) return;
    throw bad_input(
        "{} needs {} of memory on each {}, which has {} free; use more GPUs or a smaller problem",
        what, with_prefix(bytes_of_this_rank, "B"), own.name, with_prefix(own.free_bytes, "B"));
  });
}

void require_memory(const Comm& comm, double bytes_of_this_rank, const std::string& what) {
  const Comm node = comm.node();
  const double needed = node.sum(bytes_of_this_rank);
  comm.together([&] {
    if (const double available = available_node_memory(); needed > available) {
      throw bad_input(
          "{} needs {} of memory on a node that has {} available; use more nodes or a "
          "smaller problem (--dry-run --ranks N gives the memory of a rank)",
          what, with_prefix(needed, "B"), with_prefix(available, "B"));
    }
    if (const double allowed = available_address_space(); bytes_of_this_rank > allowed) {
      throw bad_input(
          "{} needs {} of memory on each rank, but 'ulimit -v' leaves {}; raise the "
          "limit or use more ranks",
          what, with_prefix(bytes_of_this_rank, "B"), with_prefix(allowed, "B"));
    }
  });
}

}  // namespace ridgepoint
