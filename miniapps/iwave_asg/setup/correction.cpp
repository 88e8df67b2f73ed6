#include "miniapps/iwave_asg/setup/correction.hpp"

#include <cmath>

namespace ridgepoint::iwave {
namespace {

/// The frequency above which every filtered wavelet radiates less than `share`, in the L2 norm.
double highest_frequency(const Config& config, const Accuracy& accuracy, double share) {
  if (config.initial_noise) return INFINITY;
  double edge = 0;
  for (const FilteredWavelet& wavelet : accuracy.wavelets)
    edge = std::max(edge, band_edge(wavelet.spectrum, share));
  return edge;
}

/// The transforms work on every step of the filtered wavelet, and a run may have to take them all.
void refuse_endless_wavelets(const Config& config, const TimeAxis& time, const Accuracy& accuracy) {
  constexpr double longest_filter = 1e6;  // steps
  for (const FilteredWavelet& wavelet : accuracy.wavelets) {
    if (wavelet.filter.reach() / time.dt <= longest_filter) continue;
    throw config.time.dt_where.error(
        "a step of {:g} s is far too short for the grid's highest frequency, {:.3g} Hz, and has no "
        "error worth correcting; lengthen it, or set time.correction: false",
        time.dt, wavelet.filter.stop);
  }
}

void add_anti_alias(const Config& config, const TimeAxis& time, const Accuracy& accuracy,
                    Correction& correction) {
  const double nyquist = 0.5 / time.sample_interval;
  const double highest = std::min(highest_frequency(config, accuracy, 1e-4), 0.5 / time.dt);
  if (highest <= nyquist) return;
  const LowPass filter{0.8 * nyquist, nyquist};
  correction.anti_alias = filter;
  for (const FilteredWavelet& wavelet : accuracy.wavelets) {
    correction.removed_from_traces =
        std::max(correction.removed_from_traces, share_removed(wavelet.spectrum, filter));
  }
  // A trace of very few samples is not worth a run that is many times as long.
  correction.run_out += std::llround(std::min(filter.reach(), time.time(time.steps)) / time.dt);
}

}  // namespace

Correction plan_correction(const Config& config, const TimeAxis& time, const Accuracy& accuracy) {
  refuse_endless_wavelets(config, time, accuracy);
  Correction correction{.transform = TimeDispersion::plan(
                            time.dt, time.steps, highest_frequency(config, accuracy, 1e-6))};
  const TimeDispersion& transform = correction.transform;
  if (config.has_receivers || (config.snapshots.wanted() && !config.initial_noise))
    correction.run_out = transform.margin;
  if (config.has_receivers) add_anti_alias(config, time, accuracy, correction);

  std::vector<std::array<Injection, 2>> injections(config.wavelets.size());
  std::set<std::pair<std::size_t, Half>> acting;
  for (const Source& source : config.sources) {
    if (source.force) acting.emplace(source.wavelet, Half::velocity);
    if (!source.force || source.moment_rate) acting.emplace(source.wavelet, Half::pressure);
  }
  for (const auto& [n, half] : acting) {
    // The snapshots are no part of a checkpoint's identity, so the steps must not depend on them.
    const Injection& injection = injections[n][static_cast<int>(half)] =
        transform.warp(config.wavelets[n], accuracy.wavelets[n].filter,
                       2 * time.steps + transform.margin, middle_of(half));
    if (!config.initial_noise)
      correction.lead_in = std::max(correction.lead_in, -injection.first_step);
  }
  correction.lead_in = round_up(correction.lead_in, transform.stride);
  correction.injections = std::make_shared<const decltype(injections)>(std::move(injections));
  return correction;
}

}  // namespace ridgepoint::iwave
