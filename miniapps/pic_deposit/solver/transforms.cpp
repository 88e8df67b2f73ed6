#include "miniapps/pic_deposit/solver/transforms.hpp"

#include <numbers>

#include "common/base/fftw.hpp"
#include "common/parallel/loops.hpp"
#include "common/parallel/threads.hpp"

namespace ridgepoint::pic {
namespace {

/// One pass of Stockham's algorithm, which needs no reordering. It joins `radix` transforms of
/// length `done`, along an axis whose points are `stride` apart. A thread finds one value.
struct StockhamPass {
  const Complex* from;
  Complex* to;
  DeviceView<Complex> roots;
  double sign;
  Index stride, done, radix;

  KOKKOS_FUNCTION void operator()(Index n) const {
    const auto length = static_cast<Index>(roots.size());
    const Index joined = done * radix;
    const Index place = n / stride % length;
    const Complex* const first = from + n + (place / joined * done + place % done - place) * stride;
    Complex sum = first[0];
    for (Index r = 1; r < radix; ++r) {
      const Complex root = roots(r * place % joined * (length / joined));
      sum += Complex(root.real(), sign * root.imag()) * first[r * (length / radix) * stride];
    }
    to[n] = sum;
  }
};

Index next_radix(Index rest) {
  Index radix = rest % 4 == 0 ? 4 : 2;
  while (rest % radix != 0) ++radix;
  return radix;
}

void widen(const double* values, const DeviceView<Complex>& work) {
  parallel_range(
      "widen", std::ssize(work), KOKKOS_LAMBDA(Index n) { work(n) = Complex(values[n], 0); });
}

void keep_real_parts(const DeviceView<Complex>& work, double* values) {
  parallel_range(
      "narrow", std::ssize(work), KOKKOS_LAMBDA(Index n) { values[n] = work(n).real(); });
}

void keep_half(const Complex* work, const Box& all, const Box& half, double* modes) {
  parallel_box(
      "half", half, KOKKOS_LAMBDA(const Index3& at) {
        modes[2 * half.offset(at)] = work[all.offset(at)].real();
        modes[2 * half.offset(at) + 1] = work[all.offset(at)].imag();
      });
}

/// The modes that are not stored are the conjugates of the opposite ones.
void complete(const double* modes, const Box& half, const Box& all, Complex* work) {
  parallel_box(
      "complete", all, KOKKOS_LAMBDA(const Index3& at) {
        const bool is_stored = half.contains(at);
        Index3 stored = at;
        for (int a = 0; a < 3 && !is_stored; ++a) stored[a] = (all.hi[a] - at[a]) % all.hi[a];
        const double* const mode = modes + 2 * half.offset(stored);
        work[all.offset(at)] = Complex(mode[0], is_stored ? mode[1] : -mode[1]);
      });
}

}  // namespace

Transforms::Transforms(const Index3& points, int grids, bool with_kernels) : points_(points) {
  for (int n = 0; n < grids && !with_kernels; ++n) fftw_.emplace_back(points);
  if (!with_kernels) return;
  const Index size = box_of(points).size();
  for (int n = 0; n < grids; ++n) {
    values_.push_back(device_view<double>("values", size));
    modes_.push_back(device_view<double>("modes", 2 * frequencies().size()));
  }
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<Complex> roots;
    for (Index n = 0; n < points[axis]; ++n) {
      const double angle = 2 * std::numbers::pi * static_cast<double>(n) / points[axis];
      roots.emplace_back(std::cos(angle), std::sin(angle));
    }
    roots_[axis] = copy_to_device("roots", roots);
  }
  work_ = device_view<Complex>("work", size);
  spare_ = device_view<Complex>("work", size);
}

Transforms::~Transforms() = default;

double* Transforms::values(int grid) {
  return fftw_.empty() ? values_[grid].data() : &fftw_[grid][{0, 0, 0}];
}

double* Transforms::modes(int grid) {
  return fftw_.empty() ? modes_[grid].data() : fftw_[grid].frequency(0);
}

void Transforms::transform_work(double sign) {
  Index stride = 1;
  for (int axis = 0; axis < 3; stride *= points_[axis++]) {
    for (Index done = 1; done < points_[axis];) {
      const Index radix = next_radix(points_[axis] / done);
      parallel_range(
          "fft", std::ssize(work_),
          StockhamPass{work_.data(), spare_.data(), roots_[axis], sign, stride, done, radix});
      std::swap(work_, spare_);
      done *= radix;
    }
  }
}

void Transforms::forward(int grids) {
  if (!fftw_.empty()) return parallel_tasks("forward", grids, [&](Index n) { fftw_[n].forward(); });
  for (int n = 0; n < grids; ++n) {
    widen(values(n), work_);
    transform_work(-1);
    keep_half(work_.data(), box_of(points_), frequencies(), modes(n));
  }
}

void Transforms::inverse(int grids) {
  if (!fftw_.empty()) return parallel_tasks("inverse", grids, [&](Index n) { fftw_[n].inverse(); });
  for (int n = 0; n < grids; ++n) {
    complete(modes(n), frequencies(), box_of(points_), work_.data());
    transform_work(1);
    keep_real_parts(work_, values(n));
  }
}

}  // namespace ridgepoint::pic
