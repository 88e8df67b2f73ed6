#include "common/app/energy_meter.hpp"

#include <chrono>

namespace ridgepoint {
namespace {

// The counter of a package that draws 500 W may wrap every two minutes.
constexpr std::chrono::seconds between_samples{10};

// The time loops find it here, as they do the regions, so that no solver has to pass it on.
EnergyMeter* current_meter = nullptr;

}  // namespace

EnergyMeter::EnergyMeter(Comm comm)
    : comm_(std::move(comm)),
      reads_counters_(comm_.node().is_root()),
      rapl_(reads_counters_ ? rapl_counters() : std::vector<EnergyCounter>{}),
      nvml_(reads_counters_ ? nvml_counters() : std::vector<EnergyCounter>{}) {
  if (!reads_counters_) return;
  current_meter = this;
  sampler_ = std::jthread([this](const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (!sleep_.wait_for(lock, stop, between_samples, [&] { return stop.stop_requested(); }))
      sample();
  });
}

EnergyMeter::~EnergyMeter() { current_meter = nullptr; }

void EnergyMeter::sample() {
  rapl_.sample(counting_);
  nvml_.sample(counting_);
}

void EnergyMeter::set_counting(bool counting) {
  if (current_meter == nullptr) return;
  const std::scoped_lock lock(current_meter->mutex_);
  current_meter->sample();
  current_meter->counting_ = counting;
}

UsedEnergy EnergyMeter::used() {
  const std::scoped_lock lock(mutex_);
  const auto over_nodes = [&](const EnergySum& node) -> std::optional<double> {
    if (comm_.any(reads_counters_ && !node.joules())) return std::nullopt;
    return comm_.sum(node.joules().value_or(0));
  };
  return {over_nodes(rapl_), over_nodes(nvml_)};
}

}  // namespace ridgepoint
