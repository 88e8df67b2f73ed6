#include "miniapps/iwave_asg/setup/correction.hpp"

#include <cmath>

namespace ridgepoint::iwave {
namespace {

/// The frequency above which every filtered wavelet radiates less than `share`, in the L2 norm.
double band_edge(const Config& config, const Accuracy& accuracy, double share) {
  if (config.initial_noise) return INFINITY;
  double edge = 0;
  for (std::size_t n = 0; n < config.wavelets.size(); ++n) {
    const std::vector<SpectralLine>& lines = config.wavelets[n].spectrum();
    const auto power = [&filter = accuracy.wavelets[n].filter](const SpectralLine& line) {
      return line.power * std::pow(filter.gain(line.frequency), 2);
    };
    double left = 0;
    for (const SpectralLine& line : lines) left += share * share * power(line);
    auto line = lines.rbegin();
    for (; line != lines.rend() && power(*line) <= left; ++line) left -= power(*line);
    if (line != lines.rend()) edge = std::max(edge, line->frequency);
  }
  return edge;
}

double share_removed(const Config& config, const Accuracy& accuracy, const LowPass& anti_alias) {
  double most = 0;
  for (std::size_t n = 0; n < config.wavelets.size(); ++n) {
    double removed = 0;
    double all = 0;
    for (const auto& [frequency, power] : config.wavelets[n].spectrum()) {
      const double injected = power * std::pow(accuracy.wavelets[n].filter.gain(frequency), 2);
      removed += injected * std::pow(1 - anti_alias.gain(frequency), 2);
      all += injected;
    }
    if (all > 0) most = std::max(most, std::sqrt(removed / all));
  }
  return most;
}

void add_anti_alias(const Config& config, const TimeAxis& time, const Accuracy& accuracy,
                    Correction& correction) {
  const double nyquist = 0.5 / time.sample_interval;
  const double highest = std::min(band_edge(config, accuracy, 1e-4), 0.5 / time.dt);
  if (highest <= nyquist) return;
  const LowPass filter{0.8 * nyquist, nyquist};
  correction.anti_alias = filter;
  correction.removed_from_traces = share_removed(config, accuracy, filter);
  // A trace of very few samples is not worth a run that is many times as long.
  correction.run_out += std::llround(std::min(filter.reach(), time.time(time.steps)) / time.dt);
}

}  // namespace

Correction plan_correction(const Config& config, const TimeAxis& time, const Accuracy& accuracy) {
  Correction correction{
      .transform = TimeDispersion::plan(time.dt, time.steps, band_edge(config, accuracy, 1e-6))};
  const TimeDispersion& transform = correction.transform;
  if (config.has_receivers || (config.snapshots.wanted() && !config.initial_noise))
    correction.run_out = transform.margin;
  if (config.has_receivers) add_anti_alias(config, time, accuracy, correction);

  std::vector<Injection> injections;
  for (std::size_t n = 0; n < config.wavelets.size(); ++n) {
    // The snapshots are no part of a checkpoint's identity, so the steps must not depend on them.
    injections.push_back(transform.warp(config.wavelets[n], accuracy.wavelets[n].filter,
                                        2 * time.steps + transform.margin));
    if (!config.initial_noise)
      correction.lead_in = std::max(correction.lead_in, -injections.back().first_step);
  }
  correction.lead_in = round_up(correction.lead_in, transform.stride);
  correction.injections = std::make_shared<const std::vector<Injection>>(std::move(injections));
  return correction;
}

}  // namespace ridgepoint::iwave
