// A real grid and its spectrum, with FFTW's plans between them. Its users link to FFTW.
#pragma once

#include <fftw3.h>

#include <memory>
#include <type_traits>

#include "common/base/box.hpp"

namespace ridgepoint {

/// FFTW's planner is not thread-safe, but its transforms are.
class FftwGrid {
 public:
  explicit FftwGrid(Index points) : FftwGrid(Index3{points, points, points}) {}
  explicit FftwGrid(const Index3& points)
      : points_(points),
        values_(fftw_alloc_real(size()), fftw_free),
        spectrum_(fftw_alloc_complex(frequencies().size()), fftw_free),
        forward_(fftw_plan_dft_r2c_3d(points[2], points[1], points[0], values_.get(),
                                      spectrum_.get(), planning),
                 fftw_destroy_plan),
        inverse_(fftw_plan_dft_c2r_3d(points[2], points[1], points[0], spectrum_.get(),
                                      values_.get(), planning),
                 fftw_destroy_plan) {}

  [[nodiscard]] Index size() const { return box_of(points_).size(); }
  /// Those that are stored: half of them along x.
  [[nodiscard]] Box frequencies() const {
    return box_of({points_[0] / 2 + 1, points_[1], points_[2]});
  }
  void clear() { std::fill_n(values_.get(), size(), 0.0); }

  double& operator[](const Index3& at) {
    return values_.get()[at[0] + points_[0] * (at[1] + points_[1] * at[2])];
  }
  fftw_complex& frequency(Index n) { return spectrum_.get()[n]; }

  void forward() { fftw_execute(forward_.get()); }
  void inverse() { fftw_execute(inverse_.get()); }

 private:
  using Plan = std::unique_ptr<std::remove_pointer_t<fftw_plan>, void (*)(fftw_plan)>;

  /// A plan chosen by timing would round differently from run to run.
  static constexpr unsigned planning = FFTW_ESTIMATE;

  Index3 points_;
  std::unique_ptr<double, void (*)(void*)> values_;
  std::unique_ptr<fftw_complex, void (*)(void*)> spectrum_;
  Plan forward_;
  Plan inverse_;
};

}  // namespace ridgepoint
