#include "miniapps/iwave_asg/solver/tuning.hpp"

#include <limits>

#include "miniapps/iwave_asg/solver/solver.hpp"

namespace ridgepoint::iwave {
namespace {

constexpr Index fewest_steps_to_tune = 1500;  // the search takes 27 sweeps
constexpr int rounds = 3;
constexpr double least_gain = 1.03;  // less than this is noise

/// Seconds a step, on the slowest rank.
template <class Real>
double time_one_sweep(const Problem& problem, const Material<Real>& material,
                      const Variant& variant, const Tiles& tiles) {
  Solver<Real> solver(problem, material, variant, tiles);
  problem.comm.barrier();
  const Region region("trial");
  solver.advance(tiles.steps);
  return problem.comm.max(region.elapsed()) / static_cast<double>(tiles.steps);
}

}  // namespace

bool worth_tuning(const Problem& problem, Index steps) {
  return problem.config.tune.value_or(steps >= fewest_steps_to_tune);
}

template <class Real>
Tiles tune_tiles(const Problem& problem, const Material<Real>& material, const Variant& variant,
                 Tiles start) {
  const Region region("tune");
  Problem silent = problem;
  silent.config.sources.clear();
  silent.correction.reset();
  silent.config.receivers = {};
  silent.config.initial_noise = false;

  // One size at a time: as it is, smaller and larger, in turn, and each at its best.
  Tiles best = start;
  for (const auto size : {&Tiles::steps, &Tiles::rows, &Tiles::planes}) {
    if (problem.config.tiles.*size > 0 ||
        (size == &Tiles::steps && variant.depth != Depth::several_steps))
      continue;
    std::array candidates{best, best, best};
    candidates[1].*size = std::max<Index>(best.*size * (size == &Tiles::planes ? 3 : 4) / 6, 1);
    candidates[2].*size = size == &Tiles::planes ? best.*size * 2 : divide_up(best.*size * 3, 2);
    std::array<double, 3> seconds{};
    seconds.fill(std::numeric_limits<double>::infinity());
    for (int trial = 0; trial < rounds * 3; ++trial) {
      seconds[trial % 3] = std::min(
          seconds[trial % 3], time_one_sweep(silent, material, variant, candidates[trial % 3]));
    }
    seconds[0] /= least_gain;
    best = candidates[std::ranges::min_element(seconds) - seconds.begin()];
  }
  return best;
}

template Tiles tune_tiles(const Problem&, const Material<float>&, const Variant&, Tiles);
template Tiles tune_tiles(const Problem&, const Material<double>&, const Variant&, Tiles);

}  // namespace ridgepoint::iwave
