// Two facts set all the lengths here. What happens at the true time t, at leapfrog's frequency f,
// happens in leapfrog at the time t cos(pi f dt), which is earlier. And the transform blurs step n
// over a few times the cube root of n steps, as an Airy function does.
#include "miniapps/iwave_asg/signal/time_dispersion.hpp"

#include <algorithm>

namespace ridgepoint::iwave {
namespace {

/// A longer stride would save more memory, but would need a longer margin.
constexpr Index longest_stride = 4;

/// In cycles a step. Up to here, the transform stretches time by less than a factor of 2.
constexpr double highest_reconstructed = 0.33;

/// The least cos(pi f dt) of a frequency that is corrected.
constexpr double least_compression = 0.7;

double blur_steps(double steps) { return 2.5 * std::cbrt(std::abs(steps)); }

/// Rounds down to a multiple of `stride`, also below zero.
Index floor_to(double level, Index stride) {
  return stride * static_cast<Index>(std::floor(level / static_cast<double>(stride)));
}

/// Samples that cover a wavelet up to the time `until`.
Sampling samples_of(const Wavelet& wavelet, double dt, double until) {
  const std::optional<Sampling> own = wavelet.sampling();
  const double interval = own ? own->interval : std::min(dt, 1 / (16 * wavelet.peak_frequency()));
  const double count = std::ceil((std::min(wavelet.end(), until) - wavelet.begin()) / interval);
  return {wavelet.begin(), interval, static_cast<Index>(std::max(count, 0.0))};
}

/// Drops the steps before t = 0 that hardly matter, since each costs a step of the whole grid.
void trim_lead_in(Injection& injection) {
  constexpr double least_share = 1e-4;
  std::vector<double>& rates = injection.rates;
  double peak = 0;
  for (const double rate : rates) peak = std::max(peak, std::abs(rate));
  const auto first =
      std::ranges::find_if(rates, [&](double rate) { return std::abs(rate) > least_share * peak; });
  const Index dropped = std::clamp<Index>(-injection.first_step, 0, first - rates.begin());
  rates.erase(rates.begin(), rates.begin() + dropped);
  injection.first_step = rates.empty() ? 0 : injection.first_step + dropped;
}

}  // namespace

TimeDispersion TimeDispersion::plan(double dt, Index steps, double highest) {
  const double pass = leapfrog_frequency(std::min(highest, highest_corrected / dt), dt);
  const double stride = std::clamp<double>(std::floor(0.25 / (pass * dt)), 1, longest_stride);
  const LowPass filter{pass, std::min(1 / (stride * dt) - pass, highest_reconstructed / dt)};
  const double margin = filter.reach() / dt + blur_steps(static_cast<double>(steps));
  return {dt, static_cast<Index>(stride), filter, static_cast<Index>(std::ceil(margin))};
}

Injection TimeDispersion::warp(const Wavelet& wavelet, const LowPass& filter, Index last_step,
                               double middle) const {
  // A file's samples stand for a signal without frequencies far above their Nyquist frequency.
  const double interval = samples_of(wavelet, dt, 0).interval;
  const LowPass images{0.375 / interval, 0.625 / interval};
  const double reach = filter.reach() + images.reach();
  const Sampling in =
      samples_of(wavelet, dt, (static_cast<double>(last_step) * dt + reach) / least_compression);
  if (in.count == 0) return {};
  std::vector<double> values(in.count);
  for (Index n = 0; n < in.count; ++n) values[n] = wavelet(in.time(n));

  const auto [begin, end] = std::pair(in.start / dt, in.time(in.count) / dt);
  const double spread = reach / dt + 2 * blur_steps(std::abs(begin) + std::abs(end));
  const double first = std::floor(std::min(begin, least_compression * begin) - spread);
  const double steps = std::ceil(std::max(end, least_compression * end) + spread) - first;
  const FrequencyWarp transform(
      in, {(first + middle) * dt, dt, static_cast<Index>(steps)}, steps * dt,
      leapfrog_frequency(std::min(filter.stop, images.stop), dt), [&](double leapfrog) {
        const double frequency = true_frequency(leapfrog, dt);
        return FrequencyWarp::Rule{frequency, filter.gain(frequency) * images.gain(frequency)};
      });
  Injection injection{static_cast<Index>(first), transform(values)};
  trim_lead_in(injection);
  return injection;
}

FrequencyWarp TimeDispersion::unwarp(const Sampling& recorded, const Sampling& trace,
                                     const std::optional<LowPass>& anti_alias) const {
  const double length = recorded.time(recorded.count) - recorded.start;
  const double reach = reconstruction.reach() + (anti_alias ? anti_alias->reach() : 0);
  const double highest = true_frequency(reconstruction.stop, dt);
  return {recorded, trace, 2 * (length + reach),
          anti_alias ? std::min(highest, anti_alias->stop) : highest, [&](double frequency) {
            const double leapfrog = leapfrog_frequency(frequency, dt);
            const double gain = anti_alias ? anti_alias->gain(frequency) : 1;
            return FrequencyWarp::Rule{leapfrog, gain * reconstruction.gain(leapfrog)};
          }};
}

// Levels further back carry only frequencies that the fields do not have. Their weights are tapered
// off over one and a half margins.
Index TimeDispersion::first_level_for(Index level) const {
  const double compression = std::cos(std::numbers::pi * reconstruction.pass * dt);
  return floor_to(compression * static_cast<double>(level) - 1.5 * static_cast<double>(margin),
                  stride);
}

Index TimeDispersion::last_level_for(Index level) const {
  return round_down(level + margin, stride);
}

// The weights are one row of the inverse transform. That is the warp of an impulse at the level's
// time, with the derivative of the true frequency by leapfrog's as a further gain.
std::vector<double> TimeDispersion::level_weights(Index level, double lag) const {
  const Index first = first_level_for(level);
  const double interval = static_cast<double>(stride) * dt;
  const Sampling levels{(static_cast<double>(first) - lag) * dt, interval,
                        (last_level_for(level) - first) / stride + 1};
  const FrequencyWarp transform(
      {static_cast<double>(level) * dt, interval, 1}, levels,
      static_cast<double>(level + 4 * margin) * dt, reconstruction.stop, [&](double leapfrog) {
        return FrequencyWarp::Rule{
            true_frequency(leapfrog, dt),
            reconstruction.gain(leapfrog) * std::cos(std::numbers::pi * leapfrog * dt)};
      });
  std::vector<double> weights = transform(std::array{1.0});
  for (Index n = 0; n < levels.count; ++n) {
    const double margins = static_cast<double>(n * stride) / static_cast<double>(margin);
    weights[n] *= 0.5 * std::erfc(4 * (0.65 - margins));  // from 1e-4 to 1 - 1e-6 at 1.5
  }
  return weights;
}

}  // namespace ridgepoint::iwave
