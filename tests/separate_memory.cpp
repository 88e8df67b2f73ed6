// A Kokkos tool that gives a CPU build the memory of a GPU, together with
// RIDGEPOINT_SEPARATE_MEMORY=1. The arrays from device_view() can then be touched only in the
// device's kernels and in copies. Any other access ends the program, with the array's label.
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <string_view>

namespace {

constexpr std::uintptr_t page = 4096;
constexpr std::uintptr_t header_bytes = 128;  // which Kokkos keeps before an array, for the host
constexpr int stray_access = 97;              // the exit status

struct Pages {
  std::string label;
  char* first;
  std::size_t bytes;
};

std::map<const void*, Pages>& arrays() {
  static std::map<const void*, Pages> by_allocation;
  return by_allocation;
}

int openings = 0;  // a copy may launch a kernel

void protect(const Pages& pages, bool open) {
  mprotect(pages.first, pages.bytes, open ? PROT_READ | PROT_WRITE : PROT_NONE);
}

void count_opening(int change) {
  const bool was_open = openings > 0;
  openings += change;
  if (was_open == (openings > 0)) return;
  for (const auto& [allocation, pages] : arrays()) protect(pages, !was_open);
}

void report(int number, siginfo_t* fault, void* /*context*/) {
  const char* const at = static_cast<char*>(fault->si_addr);
  for (const auto& [allocation, pages] : arrays()) {
    if (at < pages.first || at >= pages.first + pages.bytes) continue;
    dprintf(STDERR_FILENO, "the host has touched '%s'\n", pages.label.c_str());
    _exit(stray_access);
  }
  std::signal(number, SIG_DFL);
}

void begin_kernel(std::string_view label, std::uint64_t* opened) {
  *opened = label.starts_with("host: ") ? 0 : 1;
  count_opening(static_cast<int>(*opened));
}

void end_kernel(std::uint64_t opened) { count_opening(-static_cast<int>(opened)); }

struct Space {
  char name[64];  // NOLINT(modernize-avoid-c-arrays): Kokkos' interface
};

}  // namespace

extern "C" {

void kokkosp_allocate_data(Space /*space*/, const char* label, void* data, std::uint64_t bytes) {
  if (!std::string_view(label).starts_with("device: ")) return;
  const auto address = reinterpret_cast<std::uintptr_t>(data);
  const std::uintptr_t skipped = header_bytes + -(address + header_bytes) % page;
  protect(
      arrays()[data] = {label, static_cast<char*>(data) + skipped, (bytes - skipped) / page * page},
      openings > 0);
  struct sigaction action{};
  action.sa_sigaction = report;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, nullptr);
}

void kokkosp_deallocate_data(Space /*space*/, const char* /*label*/, void* data,
                             std::uint64_t /*bytes*/) {
  if (const auto entry = arrays().extract(data)) protect(entry.mapped(), true);
}

void kokkosp_begin_parallel_for(const char* label, std::uint32_t /*device*/,
                                std::uint64_t* kernel) {
  begin_kernel(label, kernel);
}
void kokkosp_begin_parallel_reduce(const char* label, std::uint32_t /*device*/,
                                   std::uint64_t* kernel) {
  begin_kernel(label, kernel);
}
void kokkosp_begin_parallel_scan(const char* label, std::uint32_t /*device*/,
                                 std::uint64_t* kernel) {
  begin_kernel(label, kernel);
}
void kokkosp_end_parallel_for(std::uint64_t kernel) { end_kernel(kernel); }
void kokkosp_end_parallel_reduce(std::uint64_t kernel) { end_kernel(kernel); }
void kokkosp_end_parallel_scan(std::uint64_t kernel) { end_kernel(kernel); }

void kokkosp_begin_deep_copy(Space /*to*/, const char* /*label*/, const void* /*data*/,
                             Space /*from*/, const char* /*its_label*/, const void* /*its_data*/,
                             std::uint64_t /*bytes*/) {
  count_opening(1);
}
void kokkosp_end_deep_copy() { count_opening(-1); }
}
