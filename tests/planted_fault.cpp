// Plants a fault in one rank, as a bad node would. FAULT says which, and FAULT_RANK where. As a
// Kokkos tool it acts in the region FAULT_REGION; preloaded, in a file's first collective write.
//
//   delay   each parallel loop directly in the region takes 30 ms longer
//   turns   the same, but on one rank after another, whatever FAULT_RANK is
//   error   an exception as the region begins, or an error from the write
//   kill    SIGKILL, at the same points
//   crash   preloaded: SIGKILL before the rename or removal number FAULT_COUNT in FAULT_FOLDER
#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace {

std::vector<std::string> open_regions;

std::string variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets them
  return value == nullptr ? "" : value;
}

bool is_planted(const char* fault) {
  int is_over = 0;
  int rank = -1;
  MPI_Finalized(&is_over);
  if (is_over == 0) MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return variable("FAULT") == fault && std::to_string(rank) == variable("FAULT_RANK");
}

bool has_its_turn() {
  static int loops = 0;
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  return loops++ % ranks == rank;
}

void count_change(const std::string& file) {
  static int changes = 0;
  if (variable("FAULT") == "crash" && file.starts_with(variable("FAULT_FOLDER")) &&
      std::to_string(++changes) == variable("FAULT_COUNT"))
    std::raise(SIGKILL);
}

}  // namespace

extern "C" {

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved
int rename(const char* from, const char* to) noexcept {
  count_change(from);
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int remove(const char* file) noexcept {
  count_change(file);
  return unlink(file) == 0 ? 0 : errno == EISDIR ? rmdir(file) : -1;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

void kokkosp_push_profile_region(const char* name) {
  open_regions.emplace_back(name);
  if (name != variable("FAULT_REGION")) return;
  if (is_planted("error")) throw std::runtime_error("a planted fault");
  if (is_planted("kill")) std::raise(SIGKILL);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): each MPI has its own names
int MPI_File_write_at_all(MPI_File file, MPI_Offset offset, const void* data, int count,
                          MPI_Datatype type, MPI_Status* status) {
  const int code = PMPI_File_write_at_all(file, offset, data, count, type, status);
  if (is_planted("kill")) std::raise(SIGKILL);
  return is_planted("error") ? MPI_ERR_IO : code;
}

void kokkosp_pop_profile_region() { open_regions.pop_back(); }

void kokkosp_begin_parallel_for(const char* /*label*/, std::uint32_t /*device*/,
                                std::uint64_t* /*kernel*/) {
  if (open_regions.empty() || open_regions.back() != variable("FAULT_REGION")) return;
  if (is_planted("delay") || (variable("FAULT") == "turns" && has_its_turn()))
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
}
}
