// Four numbers of a node as one value: a vector's three components, and whatever lies behind them.
// On a CPU they are one SIMD register, so that a curl takes a third of the instructions.
#pragma once

#include <cstring>

#include "miniapps/pic_deposit/kernels/data.hpp"

namespace ridgepoint::pic {

template <class T>
struct Quad {
#ifdef RIDGEPOINT_GPU
  using Register = std::array<T, 4>;
  Register lanes;

  KOKKOS_FORCEINLINE_FUNCTION static Quad load(const T* from) {
    return {{from[0], from[1], from[2], from[3]}};
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(T* to) const {
    for (int n = 0; n < 4; ++n) to[n] = lanes[n];
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Quad operator+(Quad a, const Quad& b) {
    for (int n = 0; n < 4; ++n) a.lanes[n] += b.lanes[n];
    return a;
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Quad operator-(Quad a, const Quad& b) {
    for (int n = 0; n < 4; ++n) a.lanes[n] -= b.lanes[n];
    return a;
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Quad operator*(Quad a, const Quad& b) {
    for (int n = 0; n < 4; ++n) a.lanes[n] *= b.lanes[n];
    return a;
  }
  template <int... n>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Quad shuffled() const {
    return {{lanes[n]...}};
  }
#else
  using Register [[gnu::vector_size(4 * sizeof(T))]] = T;
  Register lanes;

  KOKKOS_FORCEINLINE_FUNCTION static Quad load(const T* from) {
    Quad quad;
    std::memcpy(&quad.lanes, from, sizeof(Register));
    return quad;
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(T* to) const { std::memcpy(to, &lanes, sizeof lanes); }
  KOKKOS_FORCEINLINE_FUNCTION friend Quad operator+(const Quad& a, const Quad& b) {
    return {a.lanes + b.lanes};
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Quad operator-(const Quad& a, const Quad& b) {
    return {a.lanes - b.lanes};
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Quad operator*(const Quad& a, const Quad& b) {
    return {a.lanes * b.lanes};
  }
  template <int... n>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Quad shuffled() const {
    return {__builtin_shufflevector(lanes, lanes, n...)};
  }
#endif

  KOKKOS_FORCEINLINE_FUNCTION static Quad of(T x, T y, T z, T w = 0) {
    return {Register{x, y, z, w}};
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Quad operator*(T a, const Quad& b) {
    return of(a, a, a, a) * b;
  }
};

}  // namespace ridgepoint::pic
