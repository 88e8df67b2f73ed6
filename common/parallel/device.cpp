#include "common/parallel/device.hpp"

#include <cstdlib>
#include <string_view>

#include "common/base/error.hpp"
#include "common/parallel/kokkos.hpp"

namespace ridgepoint {
namespace {

bool is_on(const char* variable) {
  const char* const value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe)
  return value != nullptr && std::string_view(value) == "1";
}

}  // namespace

bool memory_is_separate() {
  static const bool is_separate = is_gpu_build || is_on("RIDGEPOINT_SEPARATE_MEMORY");
  return is_separate;
}

bool messages_are_staged() {
  static const bool are_staged =
      memory_is_separate() && !(is_gpu_build && is_on("RIDGEPOINT_GPU_AWARE_MPI"));
  return are_staged;
}

void require_on_device(bool on_device, const std::string& variant) {
  if (on_device || !memory_is_separate()) return;
  throw bad_input(
      "the variant '{}' works in the host's memory, but the arrays are in the device's; use "
      "'portable'",
      variant);
}

void require_gpu() {
#ifdef KOKKOS_ENABLE_CUDA
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    throw failure("this build needs a GPU, even for --help and --dry-run, but CUDA says: {}",
                  cudaGetErrorString(status));
  }
#endif
}

Device device() {
#ifdef KOKKOS_ENABLE_CUDA
  std::size_t free = 0;
  std::size_t total = 0;
  cudaMemGetInfo(&free, &total);
  const cudaDeviceProp& gpu = Kokkos::Cuda().cuda_device_prop();
  return {gpu.name, static_cast<double>(free), static_cast<double>(gpu.l2CacheSize)};
#else
  return {is_gpu_build ? Kokkos::DefaultExecutionSpace::name() : ""};
#endif
}

}  // namespace ridgepoint
