#include <cmath>
#include <numbers>

#include "miniapps/iwave_asg/setup/coefficients.hpp"
#include "miniapps/iwave_asg/setup/interfaces.hpp"
#include "miniapps/iwave_asg/setup/interpolation.hpp"
#include "miniapps/iwave_asg/setup/seam.hpp"
#include "miniapps/iwave_asg/solver/resampling.hpp"
#include "tests/support.hpp"

namespace ridgepoint::iwave {
namespace {

TEST(Coefficients, DifferentiatePolynomialsUpToTheirOrder) {
  EXPECT_DOUBLE_EQ(staggered_coefficients(2)[1], -1.0 / 24);
  EXPECT_DOUBLE_EQ(staggered_coefficients(5)[0], 19845.0 / 16384);
  for (int radius = 1; radius <= largest_radius; ++radius) {
    for (int power = 1; power < 2 * radius; power += 2) {
      double derivative = 0;
      double x = 0.5;
      for (const double c : staggered_coefficients(radius))
        derivative += 2 * c * std::pow(x++, power);
      EXPECT_NEAR(derivative, power == 1 ? 1 : 0, 1e-10);
    }
  }
}

/// A standing wave at four points a wavelength, with the symmetry of a free surface.
double standing_wave(Component component, const Point& at) {
  constexpr double k = std::numbers::pi / 2;
  const double in_z = component == Component::vz ? std::cos(k * at[2]) : std::sin(k * at[2]);
  return std::sin(0.3 * at[0] + 1) * std::cos(0.5 * at[1]) * in_z;
}

TEST(PointStencil, InterpolatesRightUpToTheFreeSurface) {
  const Grid grid{{9, 9, 9}, {1, 1, 1}, {0, 0, 0}, 6, true};
  for (const Component component : all_components) {
    for (int tenths = 0; tenths <= 50; ++tenths) {
      const Point position{0.13 * tenths, 8 - 0.07 * tenths, 0.1 * tenths};
      const PointStencil stencil =
          point_stencil(grid, {}, position, staggering_of(component), Side::water);
      double sum = 0;
      for_each_point(stencil.box, [&](const Index3& node) {
        Point at = grid.position({node[0] - 6, node[1] - 6, node[2]});
        if (component != Component::pressure) at[static_cast<int>(component)] += 0.5;
        sum += stencil.weight(node) * standing_wave(component, at);
      });
      EXPECT_NEAR(sum, standing_wave(component, position), 2.5e-3) << name_of(component) << tenths;
      EXPECT_GE(stencil.box.lo[2], 0);
    }
  }
}

/// The largest singular value of the weighted derivative, by the power method.
double norm_of(const Closure& closure) {
  constexpr Index points = 30;
  const auto entry = [&](Index n, Index f) {
    return closure(n, f) / std::sqrt(closure.half_weight(n) * closure.whole_weight(f));
  };
  std::vector<double> x(points);
  x[0] = 1;
  double norm = 0;
  for (int round = 0; round < 60; ++round) {
    std::vector<double> next(points);
    for (Index n = 0; n < points; ++n) {
      double row = 0;
      for (Index f = 0; f < points; ++f) row += entry(n, f) * x[f];
      for (Index f = 0; f < points; ++f) next[f] += entry(n, f) * row;
    }
    norm = std::sqrt(std::inner_product(next.begin(), next.end(), next.begin(), 0.0));
    std::ranges::transform(next, x.begin(), [&](double value) { return value / norm; });
  }
  return std::sqrt(norm);
}

TEST(Closure, HasPositiveWeightsAndNeedsNoShorterStep) {
  for (int radius = 1; radius <= largest_radius; ++radius) {
    for (int length = 3; length <= longest_closure; ++length) {
      SCOPED_TRACE(fmt::format("radius {}, length {}", radius, length));
      const Closure closure(radius, length);
      for (Index n = 0; n < length; ++n) {
        EXPECT_GT(std::min(closure.half_weight(n), closure.whole_weight(n)), 0.3);
        double slope = 0;
        for (Index f = 0; f < 20; ++f) slope += closure(n, f) * static_cast<double>(f + 1);
        if (length >= radius) {
          EXPECT_NEAR(slope / closure.half_weight(n), 1, 5e-3);
        }
      }
      // The short ones serve only at a sea floor, where the step has a margin of its own.
      EXPECT_LE(norm_of(closure), (length < longest_closure ? 2.02 : 2) * coefficient_sum(radius));
    }
  }
}

TEST(SurfaceWaves, HaveThePublishedSpeeds) {
  EXPECT_NEAR(surface_wave_speed({std::sqrt(3.0), 1, 1}, std::nullopt), 0.919402, 1e-4);
  EXPECT_NEAR(surface_wave_speed({std::sqrt(3.0), 1, 1}, Medium{1, 1}), 0.711002, 1e-4);
}

TEST(Resampling, IsExactForCubicsAtAnyInterval) {
  const auto cubic = [](double t) { return 1 + t * (2 - t * (3 + t)); };
  for (const double interval : {0.013, 0.1, 0.25, 0.3, 0.77}) {
    const Problem plain{.time = {0.1, 20, interval, static_cast<Index>(2 / interval + 1e-6) + 1}};
    const TimeAxis& time = plain.time;
    for (const Half field : {Half::pressure, Half::velocity}) {
      std::vector<double> trace(time.samples);
      for (Index level = 0; level <= time.steps; ++level) {
        const double value = cubic(time.time(level) - (field == Half::velocity ? 0.05 : 0));
        for (const auto& [sample, weight] : shares_of_level(plain, field, level))
          trace.at(sample) += weight * value;
      }
      for (Index n = 0; n < time.samples; ++n)
        EXPECT_NEAR(trace[n], cubic(static_cast<double>(n) * interval), 1e-12);
    }
  }
}

TEST(FrequencyWarp, StretchesAndShiftsAPulse) {
  const auto pulse = [](double t) { return std::exp(-t * t) * std::cos(3 * t); };
  const Sampling in{-7.3, 0.11, 141};
  const Sampling out{-9.1, 0.07, 260};
  std::vector<double> values(in.count);
  for (Index n = 0; n < in.count; ++n) values[n] = pulse(in.time(n));
  const FrequencyWarp stretch(in, out, 20, 3,
                              [](double f) { return FrequencyWarp::Rule{1.3 * f, 1.3}; });
  const std::vector<double> found = stretch(values);
  for (Index n = 0; n < out.count; ++n) EXPECT_NEAR(found[n], pulse(out.time(n) / 1.3), 1e-8);
}

TEST(SeamGenerator, KeepsToTheRangesOfTheRealModel) {
  Index in_salt_body = 0;
  for_each_point(box_of({35, 40, 1}), [&](const Index3& km) {
    const SeamColumn column(1000.0 * static_cast<double>(km[0]),
                            1000.0 * static_cast<double>(km[1]), 1);
    EXPECT_EQ(column.at(799).velocity, 1490);
    EXPECT_GT(column.at(2001).velocity, 1490);
    EXPECT_EQ(column.at(13000).velocity, 4480);  // the mother salt
    for (int depth = 0; depth < 15000; depth += 130) EXPECT_LE(column.at(depth).velocity, 4900);
    if (column.at(4000).velocity == 4480) ++in_salt_body;
  });
  EXPECT_GT(in_salt_body, 50);
  EXPECT_LT(in_salt_body, 300);
}

}  // namespace
}  // namespace ridgepoint::iwave
