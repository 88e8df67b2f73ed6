// A real cubic grid and its spectrum, with FFTW's plans between them.
#pragma once

#include <fftw3.h>

#include <memory>
#include <type_traits>

#include "common/base/box.hpp"

namespace ridgepoint::fmm {

/// FFTW's planner is not thread-safe, but its transforms are.
class FftwGrid {
 public:
  explicit FftwGrid(int points)
      : points_(points),
        values_(fftw_alloc_real(size()), fftw_free),
        spectrum_(fftw_alloc_complex(Index{points} * points * (points / 2 + 1)), fftw_free),
        forward_(
            fftw_plan_dft_r2c_3d(points, points, points, values_.get(), spectrum_.get(), planning),
            fftw_destroy_plan),
        inverse_(
            fftw_plan_dft_c2r_3d(points, points, points, spectrum_.get(), values_.get(), planning),
            fftw_destroy_plan) {}

  [[nodiscard]] Index size() const { return Index{points_} * points_ * points_; }
  void clear() { std::fill_n(values_.get(), size(), 0.0); }

  double& operator[](const Index3& at) {
    return values_.get()[at[0] + points_ * (at[1] + points_ * at[2])];
  }
  fftw_complex& frequency(Index n) { return spectrum_.get()[n]; }

  void forward() { fftw_execute(forward_.get()); }
  void inverse() { fftw_execute(inverse_.get()); }

 private:
  using Plan = std::unique_ptr<std::remove_pointer_t<fftw_plan>, void (*)(fftw_plan)>;

  /// A plan chosen by timing would round differently from run to run.
  static constexpr unsigned planning = FFTW_ESTIMATE;

  int points_;
  std::unique_ptr<double, void (*)(void*)> values_;
  std::unique_ptr<fftw_complex, void (*)(void*)> spectrum_;
  Plan forward_;
  Plan inverse_;
};

}  // namespace ridgepoint::fmm
