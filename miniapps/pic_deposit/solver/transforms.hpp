// Fourier transforms of several real grids of one shape, in the device's memory. Where the host can
// reach that memory, FFTW does them. Elsewhere Kokkos kernels do, so that no vendor's library is
// needed.
#pragma once

#include <vector>

#include "miniapps/pic_deposit/solver/modes.hpp"

namespace ridgepoint {
class FftwGrid;
}

namespace ridgepoint::pic {

/// Neither way is normalised. Arrays have x fastest.
class Transforms {
 public:
  Transforms(const Index3& points, int grids, bool with_kernels = memory_is_separate());
  ~Transforms();

  /// Those that are stored: half of them along x.
  [[nodiscard]] Box frequencies() const {
    return box_of({points_[0] / 2 + 1, points_[1], points_[2]});
  }

  [[nodiscard]] double* values(int grid);
  /// The real and the imaginary part of each frequency.
  [[nodiscard]] double* modes(int grid);

  // Of the first so many grids. The inverse may spoil the modes.
  void forward(int grids);
  void inverse(int grids);

 private:
  void transform_work(double sign);

  Index3 points_;
  std::vector<FftwGrid> fftw_;
  std::vector<DeviceView<double>> values_;
  std::vector<DeviceView<double>> modes_;
  Vector<DeviceView<Complex>> roots_;  ///< of unity, for each axis
  DeviceView<Complex> work_;           ///< a whole grid
  DeviceView<Complex> spare_;
};

}  // namespace ridgepoint::pic
