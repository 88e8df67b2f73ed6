#include "common/instrument/energy_counters.hpp"

#include <dlfcn.h>

#include <fstream>
#include <string>

namespace ridgepoint {
namespace {

template <class T>
std::optional<T> first_word(const std::filesystem::path& file) {
  T value{};
  return std::ifstream(file) >> value ? std::optional(value) : std::nullopt;
}

std::optional<double> from_microjoules(const std::filesystem::path& file) {
  const auto value = first_word<double>(file);
  return value ? std::optional(*value * 1e-6) : std::nullopt;
}

template <class... Arguments>
bool nvml_call(void* library, const char* name, Arguments... arguments) {
  auto* const function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
  return function != nullptr && function(arguments...) == 0;
}

}  // namespace

std::vector<EnergyCounter> rapl_counters(const std::filesystem::path& powercap) {
  std::vector<EnergyCounter> counters;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(powercap, absent)) {
    const std::filesystem::path& zone = entry.path();
    const std::string name = first_word<std::string>(zone / "name").value_or("");
    // AMD's processors appear under this name too. The zones intel-rapl-mmio repeat the packages.
    if (!zone.filename().string().starts_with("intel-rapl:") ||
        !(name.starts_with("package") || name == "dram"))
      continue;
    counters.push_back({[zone] { return from_microjoules(zone / "energy_uj"); },
                        from_microjoules(zone / "max_energy_range_uj").value_or(0)});
  }
  return counters;
}

std::vector<EnergyCounter> nvml_counters() {
  // It stays loaded until the program ends, because the counters call into it.
  void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  unsigned devices = 0;
  if (library == nullptr || !nvml_call(library, "nvmlInit_v2") ||
      !nvml_call(library, "nvmlDeviceGetCount_v2", &devices))
    return {};
  std::vector<EnergyCounter> counters;
  for (unsigned number = 0; number < devices; ++number) {
    void* device = nullptr;
    if (!nvml_call(library, "nvmlDeviceGetHandleByIndex_v2", number, &device)) return {};
    counters.push_back({[library, device]() -> std::optional<double> {
      unsigned long long millijoules = 0;
      if (!nvml_call(library, "nvmlDeviceGetTotalEnergyConsumption", device, &millijoules))
        return std::nullopt;
      return 1e-3 * static_cast<double>(millijoules);
    }});
  }
  return counters;
}

EnergySum::EnergySum(std::vector<EnergyCounter> counters)
    : counters_(std::move(counters)), last_(counters_.size()) {}

void EnergySum::sample(bool counts) {
  for (std::size_t n = 0; n < counters_.size() && !has_failed_; ++n) {
    const std::optional<double> now = counters_[n].joules();
    const double growth = now.value_or(0) - last_[n];
    has_failed_ = !now || (growth < 0 && counters_[n].range == 0);
    if (counts) joules_ += growth < 0 ? growth + counters_[n].range : growth;
    last_[n] = now.value_or(0);
  }
}

std::optional<double> EnergySum::joules() const {
  return has_failed_ || joules_ == 0 ? std::nullopt : std::optional(joules_);
}

}  // namespace ridgepoint
