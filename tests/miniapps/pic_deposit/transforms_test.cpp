#include "miniapps/pic_deposit/solver/transforms.hpp"

#include "tests/support.hpp"

namespace ridgepoint::pic {
namespace {

TEST(Transforms, TheKernelsAgreeWithFftwOnSidesWithAnyFactors) {
  for (const Index3& points : {Index3{16, 9, 1}, {7, 30, 2}, {1, 4, 22}}) {
    Transforms kernels(points, 1, true);
    Transforms fftw(points, 1, false);
    const Index size = box_of(points).size();
    for (Index n = 0; n < size; ++n) kernels.values(0)[n] = fftw.values(0)[n] = uniform_noise(3, n);
    kernels.forward(1);
    fftw.forward(1);
    for (Index n = 0; n < 2 * fftw.frequencies().size(); ++n)
      ASSERT_NEAR(kernels.modes(0)[n], fftw.modes(0)[n], 1e-13);
    kernels.inverse(1);
    for (Index n = 0; n < size; ++n)
      ASSERT_NEAR(kernels.values(0)[n] / size, uniform_noise(3, n), 1e-14);
  }
}

}  // namespace
}  // namespace ridgepoint::pic
