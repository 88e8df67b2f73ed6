// The DFT of m complex values, padded with zeros to n = 2 m - 1, for a pack of pencils at once.
//
// Positions j are measured from the middle of the pencil. The phase that this adds is the same for
// sources and targets, and cancels. In return, with a = 2 pi k (j - (m - 1) / 2) / n,
//
//   F(+-k) = sum over half the j of  cos(a) (f_j + f_mirror)  -+  i sin(a) (f_j - f_mirror)
//
// which takes a quarter of the plain sum's multiplications. At these lengths that beats an FFT.
#pragma once

#include <cmath>
#include <numbers>

#include "common/simd/pack.hpp"

namespace ridgepoint::fmm {

/// Complex packs in memory: real parts at `first + n * pitch`, imaginary ones `apart` further on.
template <class Real>
struct Strided {
  Real* first;
  Index pitch;
  Index apart;
};

template <class Real, int m>
class Pencil {
  static constexpr int n = 2 * m - 1;
  static constexpr int half = (m + 1) / 2;

 public:
  static double angle(int k, int j) { return std::numbers::pi * k * (2 * j - (m - 1)) / n; }

  Pencil() {
    for (int k = 0; k < m; ++k) {
      for (int j = 0; j < half; ++j) {
        cos_[k][j] = static_cast<Real>(std::cos(angle(k, j)));
        sin_[k][j] = static_cast<Real>(std::sin(angle(k, j)));
      }
    }
  }

  /// Frequency -k is number n - k.
  template <class Pack>
  RIDGEPOINT_INLINE void forward(Strided<const Real> from, Strided<Real> to) const {
    forward_part<Pack, false>(from.first, from.first + from.apart, from.pitch, to.first, to.pitch);
    forward_part<Pack, true>(from.first + from.apart, from.first, from.pitch, to.first + to.apart,
                             to.pitch);
  }

  /// Only the first m values.
  template <class Pack>
  RIDGEPOINT_INLINE void inverse(Strided<const Real> from, Strided<Real> to) const {
    inverse_part<Pack, false>(from.first, from.first + from.apart, from.pitch, to.first, to.pitch);
    inverse_part<Pack, true>(from.first + from.apart, from.first, from.pitch, to.first + to.apart,
                             to.pitch);
  }

 private:
  // The real or the imaginary part of the result. It takes the cosines of the `same` part of the
  // input, and the sines of the `other`. One part at a time fits the registers.
  template <class Pack, bool imaginary>
  RIDGEPOINT_INLINE void forward_part(const Real* same, const Real* other, Index from_pitch,
                                      Real* to, Index pitch) const {
    std::array<Pack, half> even;
    std::array<Pack, half> odd;
#pragma GCC unroll 6
    for (int j = 0; j < half; ++j) {
      const Index mirror = (m - 1 - j) * from_pitch;
      even[j] = Pack::load(same + j * from_pitch);
      if (j < m / 2) even[j] = even[j] + Pack::load(same + mirror);
      odd[j] = Pack::load(other + j * from_pitch) - Pack::load(other + mirror);
    }
    Pack total = even[0];
#pragma GCC unroll 6
    for (int j = 1; j < half; ++j) total = total + even[j];
    total.store(to);
#pragma GCC unroll 12
    for (int k = 1; k < m; ++k) {
      Pack a = Pack(cos_[k][0]) * even[0];
      Pack b = Pack(sin_[k][0]) * odd[0];
#pragma GCC unroll 6
      for (int j = 1; j < half; ++j) {
        a = mul_add(Pack(cos_[k][j]), even[j], a);
        if (j < m / 2) b = mul_add(Pack(sin_[k][j]), odd[j], b);
      }
      (a + b).store(to + (imaginary ? n - k : k) * pitch);
      (a - b).store(to + (imaginary ? k : n - k) * pitch);
    }
  }

  template <class Pack, bool imaginary>
  RIDGEPOINT_INLINE void inverse_part(const Real* same, const Real* other, Index from_pitch,
                                      Real* to, Index pitch) const {
    std::array<Pack, half> a;
    std::array<Pack, half> b;
    a.fill(Pack::load(same));
    b.fill(Pack(Real{}));
#pragma GCC unroll 12
    for (int k = 1; k < m; ++k) {
      const Index negative = (n - k) * from_pitch;
      const Pack even = Pack::load(same + k * from_pitch) + Pack::load(same + negative);
      const Pack odd = Pack::load(other + k * from_pitch) - Pack::load(other + negative);
#pragma GCC unroll 6
      for (int j = 0; j < half; ++j) {
        a[j] = mul_add(Pack(cos_[k][j]), even, a[j]);
        if (j < m / 2) b[j] = mul_add(Pack(sin_[k][j]), odd, b[j]);
      }
    }
#pragma GCC unroll 6
    for (int j = 0; j < half; ++j) {
      (a[j] - b[j]).store(to + (imaginary ? m - 1 - j : j) * pitch);
      (a[j] + b[j]).store(to + (imaginary ? j : m - 1 - j) * pitch);
    }
  }

  std::array<std::array<Real, half>, m> cos_{};
  std::array<std::array<Real, half>, m> sin_{};
};

}  // namespace ridgepoint::fmm
