// A Kokkos tool that makes one rank slow in one region, as a bad node or a bad load would.
// DELAY_RANK and DELAY_REGION say where. It stands in for a fault that the miniapps do not have.
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

namespace {

std::vector<std::string> open_regions;

std::string variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets them
  return value == nullptr ? "" : value;
}

}  // namespace

extern "C" {

void kokkosp_push_profile_region(const char* name) { open_regions.emplace_back(name); }

void kokkosp_pop_profile_region() { open_regions.pop_back(); }

void kokkosp_begin_parallel_for(const char* /*label*/, std::uint32_t /*device*/,
                                std::uint64_t* /*kernel*/) {
  if (variable("OMPI_COMM_WORLD_RANK") == variable("DELAY_RANK") && !open_regions.empty() &&
      open_regions.back() == variable("DELAY_REGION"))
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
}
}
