#include "miniapps/iwave_asg/setup/seam.hpp"

#include <algorithm>
#include <cmath>

#include "common/base/hash.hpp"

namespace ridgepoint::iwave {
namespace {

constexpr Rock water{1490, 1030, 0, 10'000, 0};
constexpr Rock salt{4480, 2165, 2590, 500, 330};
constexpr Rock basement{4900, 2650, 2800, 450, 300};

// The salt body is an ellipse in plan, in metres.
constexpr double salt_centre_x = 18500;
constexpr double salt_centre_y = 20000;
constexpr double salt_half_width = 4200;
constexpr double salt_half_length = 9000;

double smooth_step(double t) {
  t = std::clamp(t, 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

std::uint64_t cell_number(double floor) {
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(std::clamp(floor, -1e15, 1e15)));
}

/// Random values in [-1, 1] on a unit lattice, blended smoothly in between.
double smooth_noise(std::uint64_t key, double x, double y) {
  const double x0 = std::floor(x);
  const double y0 = std::floor(y);
  const auto along_x = [&](std::uint64_t row) {
    const std::uint64_t row_key = hash_pair(key, row);
    return std::lerp(uniform_noise(row_key, cell_number(x0)),
                     uniform_noise(row_key, cell_number(x0) + 1), smooth_step(x - x0));
  };
  return std::lerp(along_x(cell_number(y0)), along_x(cell_number(y0) + 1), smooth_step(y - y0));
}

/// A surface within [-1, 1] that has features of `size` metres and `octaves` - 1 finer scales.
double relief(std::uint64_t key, double x, double y, double size, int octaves) {
  double sum = 0;
  double weights = 0;
  double weight = 1;
  for (int octave = 0; octave < octaves; ++octave) {
    sum += weight * smooth_noise(hash_pair(key, octave), x / size, y / size);
    weights += weight;
    weight *= 0.55;
    size /= 2.1;
  }
  return sum / weights;
}

}  // namespace

SeamColumn::SeamColumn(double x, double y, std::uint64_t seed) : layer_key_(hash_pair(seed, 0)) {
  const auto surface = [&](std::uint64_t number, double size, int octaves) {
    return relief(hash_pair(seed, number), x, y, size, octaves);
  };
  // 0 at the centre of the salt body, and 1 on its ragged edge.
  const double radius =
      std::hypot((x - salt_centre_x) / salt_half_width, (y - salt_centre_y) / salt_half_length) *
      (1 + 0.2 * surface(1, 3000, 3));
  const double dome = std::exp(-radius * radius);
  const double canopy = 1 - radius * radius;
  const double stem = 1 - smooth_step((radius - 0.12) / 0.3);

  sea_floor_ = 1000 + 800 * smooth_step((x + 0.3 * y) / 47000) + 200 * surface(2, 5000, 3);
  fold_ = 1300 * dome + 500 * surface(3, 6000, 2);
  mother_salt_top_ = 12200 + 600 * surface(4, 7000, 3);
  basement_top_ = 13900 + 300 * surface(5, 9000, 2);
  salt_top_ = 3900 - 1400 * canopy + 450 * surface(6, 1300, 4);
  salt_base_ = 3900 + 1100 * canopy + 250 * surface(7, 2500, 2) + 9500 * stem;
}

Rock SeamColumn::sediment(double depth) const {
  const double burial = depth - sea_floor_;
  const double compacted = 1600 + 3000 * burial / (burial + 5500);
  // Beds follow the sea floor at first and the folds further down. Formations hold thinner beds.
  const double level = burial + fold_ * burial / (burial + 1500);
  const double contrast = 0.07 * uniform_noise(layer_key_, cell_number(std::floor(level / 430))) +
                          0.03 * uniform_noise(~layer_key_, cell_number(std::floor(level / 110)));
  const double velocity = std::max(compacted * (1 + contrast), 1520.0);
  const double q = 40 + 0.1 * (velocity - 1520);
  return {.velocity = velocity,
          .density = 310 * std::sqrt(std::sqrt(velocity)),  // Gardner's relation
          .shear_velocity = 600 + 0.66 * (velocity - 1520),
          .q = q,
          .shear_q = q / 1.5};
}

Rock SeamColumn::at(double depth) const {
  if (depth < sea_floor_) return water;
  if (depth >= basement_top_) return basement;
  if (depth >= mother_salt_top_ || (depth >= salt_top_ && depth < salt_base_)) return salt;
  return sediment(depth);
}

}  // namespace ridgepoint::iwave
