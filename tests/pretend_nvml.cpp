// Stands in for NVIDIA's management library: two GPUs, which each draw 100 W from the clock's
// start.
#include <chrono>

// NOLINTBEGIN(readability-identifier-naming): they are NVML's names
extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = 2;
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned /*index*/, void** /*device*/) { return 0; }

int nvmlDeviceGetTotalEnergyConsumption(void* /*device*/, unsigned long long* millijoules) {
  *millijoules =
      std::chrono::steady_clock::now().time_since_epoch() / std::chrono::microseconds(10);
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
