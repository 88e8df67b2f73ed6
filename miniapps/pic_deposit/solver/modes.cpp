#include "miniapps/pic_deposit/solver/modes.hpp"

#include <numbers>

#include "common/base/fftw.hpp"

namespace ridgepoint::pic {
namespace {

/// The least distance beyond which the stencil in `grid` sums to `tail` or less.
Index reach_of(FftwGrid& grid, double tail) {
  grid.inverse();
  const Index points = grid.size();
  double sum = 0;
  Index distance = points / 2 - 1;
  for (; distance > 0; --distance) {
    sum += (std::abs(grid[{distance, 0, 0}]) + std::abs(grid[{points - distance, 0, 0}])) / points;
    if (sum > tail) break;
  }
  return distance;
}

/// A step is a stencil in space. This is how far along an axis it matters, from any component to
/// any other, with the longest and the shortest waves on the other axes.
Index reach_of_a_step(const Config& config, int axis, double accuracy) {
  constexpr Index points = 512;
  FftwGrid grid(Index3{points, 1, 1});
  const std::vector<Wave> along = waves(config, axis, points);
  const int b = (axis + 1) % 3;
  const int c = (axis + 2) % 3;
  Index reach = 0;
  for_each_point(box_of({2, 2, std::tuple_size_v<Mode>}), [&](const Index3& choice) {
    Vector<Wave> wave;
    wave[b] = waves(config, b, 2)[choice[0]];
    wave[c] = waves(config, c, 2)[choice[1]];
    std::vector<Mode> response(grid.frequencies().size());
    for (Index n = 0; n < std::ssize(response); ++n) {
      wave[axis] = along[n];
      response[n][choice[2]] =
          choice[2] < field_components ? 1.0 : 1 / config.crossing()[choice[2] % 3];
      advance_mode(wave, response[n]);
    }
    for (int component = 0; component < field_components; ++component) {
      for (Index n = 0; n < std::ssize(response); ++n) {
        grid.frequency(n)[0] = response[n][component].real();
        grid.frequency(n)[1] = response[n][component].imag();
      }
      // What lies beyond the guards is not only missing: other values stand in for it.
      reach = std::max(reach, reach_of(grid, accuracy / 2));
    }
  });
  return reach;
}

}  // namespace

// It is the series of arcsin(s) / s in s = sin(phase / 2), cut after order / 2 terms.
double gain_over_yee(int order, double phase) {
  const double s = std::sin(phase / 2);
  if (order == 0) return s == 0 ? 1 : phase / (2 * s);
  double sum = 0;
  double term = 1;
  for (int m = 0; m < order / 2; ++m) {
    sum += term / (2 * m + 1);
    term *= s * s * (2 * m + 1) / (2 * m + 2);
  }
  return sum;
}

std::vector<Wave> waves(const Config& config, int axis, Index points) {
  std::vector<Wave> all;
  for (Index n = 0; n < points; ++n) {
    const double phase =
        2 * std::numbers::pi * static_cast<double>(2 * n <= points ? n : n - points) / points;
    const double gain = gain_over_yee(config.spectral.value_or(SpectralConfig{2}).order, phase);
    const Complex difference =
        Complex(0, 2 * std::sin(phase / 2)) * Complex(std::cos(phase / 2), std::sin(phase / 2));
    all.push_back({config.courant()[axis] * gain * difference,
                   config.crossing()[axis] / (config.deposit == Deposit::esirkepov ? gain : 1)});
  }
  return all;
}

std::array<Depth, 3> spectral_guards(const Config& config, const Decomposition& ranks) {
  std::array<Depth, 3> depths;
  for (int axis = 0; axis < 3; ++axis) {
    depths[axis] = {.whole = true};
    if (ranks.parts[axis] == 1 || !config.spectral || config.spectral->order == 0) continue;
    const Index reach = reach_of_a_step(config, axis, config.spectral->accuracy);
    if (ranks.box(0).extent(axis) + 2 * reach < ranks.points[axis]) depths[axis] = {reach, reach};
  }
  return depths;
}

}  // namespace ridgepoint::pic
