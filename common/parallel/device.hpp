// The *device* is where Kokkos runs kernels by default: a GPU, or in a CPU build the host's own
// threads. This header says what kind it is, for code that need not compile Kokkos' headers.
#pragma once

#include <string>

namespace ridgepoint {

#ifdef RIDGEPOINT_GPU
inline constexpr bool is_gpu_build = true;
#else
inline constexpr bool is_gpu_build = false;
#endif

/// Whether the host must not touch the device's arrays, and works on copies of them. That is so on
/// a GPU. The variable RIDGEPOINT_SEPARATE_MEMORY makes a CPU build do the same, for tests.
bool memory_is_separate();

/// Whether messages go through the host's memory. RIDGEPOINT_GPU_AWARE_MPI says that they need not.
bool messages_are_staged();

/// Whether the host can write into a message: not if MPI takes it straight from a GPU.
inline bool messages_have_stamps() { return !is_gpu_build || messages_are_staged(); }

/// The variant that `tuned` stands for: the fastest for a CPU, unless the memory is separate.
inline const char* tuned_or_portable(const char* for_cpus) {
  return memory_is_separate() ? "portable" : for_cpus;
}

/// Refuses a variant that is not `on_device`, if the memory is separate.
void require_on_device(bool on_device, const std::string& variant);

struct Device {
  std::string name;        ///< empty in a CPU build
  double free_bytes = 0;   ///< 0 if that is not known
  double cache_bytes = 0;  ///< of its last level; likewise
};

/// Throws if this is a GPU build and the node has no GPU, where Kokkos would abort.
void require_gpu();

/// The device that this rank uses.
Device device();

}  // namespace ridgepoint
