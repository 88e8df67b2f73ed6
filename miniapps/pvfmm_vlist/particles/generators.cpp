#include <cmath>
#include <numbers>

#include "common/base/hash.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/pvfmm_vlist/particles/particles.hpp"

namespace ridgepoint::fmm {
namespace {

constexpr double pi = std::numbers::pi;

/// A Plummer sphere has no edge. This much of its mass lies within 39 of its radii.
constexpr double plummer_mass_kept = 0.999;

Point on_ellipsoid(const Point& centre, double equator, double pole, double cos_polar,
                   double turn) {
  const double ring = equator * std::sqrt(1 - cos_polar * cos_polar);
  return {centre[0] + ring * std::cos(2 * pi * turn), centre[1] + ring * std::sin(2 * pi * turn),
          centre[2] + pole * cos_polar};
}

/// From three numbers that are uniform in [0, 1).
Point position(const Generator& generator, Index n, const Point& u) {
  constexpr Point middle{0.5, 0.5, 0.5};
  switch (generator.distribution) {
    case Distribution::uniform:
      return {u[0] * generator.brick[0], u[1] * generator.brick[1], u[2] * generator.brick[2]};
    case Distribution::ellipsoid:  // uniform in both angles, and so crowded at the poles
      return on_ellipsoid(middle, 0.125, 0.5, std::cos(pi * u[0]), u[1]);
    case Distribution::sphere:
      return on_ellipsoid(middle, 0.5, 0.5, 2 * u[0] - 1, u[1]);
    case Distribution::plummer: {
      const double radius = 1 / std::sqrt(std::pow(plummer_mass_kept * u[2], -2.0 / 3) - 1);
      return on_ellipsoid({}, radius, radius, 2 * u[0] - 1, u[1]);
    }
    case Distribution::lattice:
      break;
  }
  const Index side = std::llround(std::cbrt(generator.count));
  const Index3 at{n % side, n / side % side, n / side / side};
  return {static_cast<double>(at[0]), static_cast<double>(at[1]), static_cast<double>(at[2])};
}

}  // namespace

ParticleSet generate(const Generator& generator, int components, Index begin, Index end) {
  const Index count = end - begin;
  ParticleSet set{std::vector<Point>(count), std::vector<double>(count * components)};
  const std::uint64_t stream = scramble(generator.seed);
  const int shares = thread_count();
  parallel_tasks("generate", shares, [&](Index share) {
    for (Index n = part_begin(count, shares, share); n < part_begin(count, shares, share + 1);
         ++n) {
      const auto draw = [&](int k) { return uniform_fraction(stream, 6 * (begin + n) + k); };
      set.positions[n] = position(generator, begin + n, {draw(0), draw(1), draw(2)});
      for (int c = 0; c < components; ++c) set.densities[n * components + c] = draw(3 + c) - 0.5;
    }
  });
  return set;
}

}  // namespace ridgepoint::fmm
