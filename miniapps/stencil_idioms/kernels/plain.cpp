#include "miniapps/stencil_idioms/kernels/plain.hpp"

#include "miniapps/stencil_idioms/kernels/all.hpp"
#include "miniapps/stencil_idioms/kernels/point.hpp"

namespace ridgepoint::idioms {
namespace {

struct Plain {
  template <class Idiom, int loop, class Real>
  static void kernel(const Arrays<Real>& arrays, const Box& block) {
    const Index end = block.hi[0];
    for (Index k = block.lo[2]; k < block.hi[2]; ++k) {
      for (Index j = block.lo[1]; j < block.hi[1]; ++j) {
#pragma GCC unroll 4
        for (Index i = block.lo[0]; i < end; ++i) {
          AtPoint<Real> at{arrays, j * arrays.row_pitch + k * arrays.plane_pitch, i};
          Idiom::template update<loop>(at);
        }
      }
    }
  }
};

}  // namespace

template <class Real>
BlockKernel<Real> plain_kernel(std::string_view idiom, int loop) {
  return look_up<Plain, Ladder::blocked, Real>(idiom, loop);
}

template BlockKernel<float> plain_kernel(std::string_view, int);
template BlockKernel<double> plain_kernel(std::string_view, int);

}  // namespace ridgepoint::idioms
