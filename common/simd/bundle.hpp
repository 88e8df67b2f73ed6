// Register blocking: a few packs from neighbouring rows, computed on as if they were one value.
// A formula applied to a bundle runs as several independent chains, which hides their latency.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "common/simd/pack.hpp"

namespace ridgepoint::simd {

template <class T, int count, int pack_lanes = native_lanes<T>>
struct Bundle {
  using Part = Pack<T, pack_lanes>;

  std::array<Part, count> packs;

  Bundle() = default;
  RIDGEPOINT_INLINE explicit Bundle(T value) : Bundle(Part(value)) {}
  RIDGEPOINT_INLINE explicit Bundle(const Part& pack) {
    *this = of([&](int /*n*/) RIDGEPOINT_INLINE_LAMBDA { return pack; });
  }

  /// From `make(n)` for each n.
  template <class Make>
  RIDGEPOINT_INLINE static Bundle of(Make make) {
    Bundle result;
#pragma GCC unroll 8
    for (int n = 0; n < count; ++n) result.packs[n] = make(n);
    return result;
  }

  // Packs that lie one after another.
  RIDGEPOINT_INLINE static Bundle load(const T* from) {
    return of([&](int n) RIDGEPOINT_INLINE_LAMBDA { return Part::load(from + n * Part::lanes); });
  }
  RIDGEPOINT_INLINE void store(T* to) const {
#pragma GCC unroll 8
    for (int n = 0; n < count; ++n) packs[n].store(to + n * Part::lanes);
  }

  RIDGEPOINT_INLINE friend Bundle operator+(const Bundle& a, const Bundle& b) {
    return of([&](int n) RIDGEPOINT_INLINE_LAMBDA { return a.packs[n] + b.packs[n]; });
  }
  RIDGEPOINT_INLINE friend Bundle operator-(const Bundle& a, const Bundle& b) {
    return of([&](int n) RIDGEPOINT_INLINE_LAMBDA { return a.packs[n] - b.packs[n]; });
  }
  RIDGEPOINT_INLINE friend Bundle operator*(const Bundle& a, const Bundle& b) {
    return of([&](int n) RIDGEPOINT_INLINE_LAMBDA { return a.packs[n] * b.packs[n]; });
  }
  RIDGEPOINT_INLINE friend Bundle operator/(const Bundle& a, const Bundle& b) {
    return of([&](int n) RIDGEPOINT_INLINE_LAMBDA { return a.packs[n] / b.packs[n]; });
  }
  RIDGEPOINT_INLINE friend Bundle mul_add(const Bundle& a, const Bundle& b, const Bundle& c) {
    return of([&](int n)
                  RIDGEPOINT_INLINE_LAMBDA { return mul_add(a.packs[n], b.packs[n], c.packs[n]); });
  }
  RIDGEPOINT_INLINE friend Bundle mul_sub(const Bundle& a, const Bundle& b, const Bundle& c) {
    return of([&](int n)
                  RIDGEPOINT_INLINE_LAMBDA { return mul_sub(a.packs[n], b.packs[n], c.packs[n]); });
  }
  RIDGEPOINT_INLINE friend Bundle unless_zero(const Bundle& test, const Bundle& value) {
    return of([&](int n)
                  RIDGEPOINT_INLINE_LAMBDA { return unless_zero(test.packs[n], value.packs[n]); });
  }
  RIDGEPOINT_INLINE friend Bundle rough_inverse_sqrt(const Bundle& a) {
    return of([&](int n) RIDGEPOINT_INLINE_LAMBDA { return rough_inverse_sqrt(a.packs[n]); });
  }
};

/// Exactly `lanes` numbers, a power of two, in as few registers as will hold them.
template <class T, int lanes>
using Wide = Bundle<T, std::max(lanes / native_lanes<T>, 1), std::min(lanes, native_lanes<T>)>;

/// The distance between rows, for addressing up to five of them from one pointer. Its multiples
/// stay in three registers that serve every array. Left alone, the compiler would keep a pointer
/// for each row of each array, and spill most of them.
template <class T>
class Pitch {
 public:
  RIDGEPOINT_INLINE explicit Pitch(std::ptrdiff_t items)
      : once_(opaque(items * item)),
        twice_(opaque(2 * items * item)),
        thrice_(opaque(3 * items * item)) {}

  /// For 0 <= n <= 4, and for -4.
  template <class Item>
  RIDGEPOINT_INLINE Item* row(Item* first, int n) const {
    using Byte = std::conditional_t<std::is_const_v<Item>, const char, char>;
    const std::ptrdiff_t bytes = n == 0   ? 0
                                 : n == 1 ? once_
                                 : n == 2 ? twice_
                                 : n == 3 ? thrice_
                                          : n * once_;
    return reinterpret_cast<Item*>(reinterpret_cast<Byte*>(first) + bytes);
  }

  /// For -4 <= n <= 8, through the nearest fourth row.
  template <class Item>
  RIDGEPOINT_INLINE Item* far_row(Item* first, int n) const {
    if (n < 0 || n > 4) {
      first = opaque(row(first, n < 0 ? -4 : 4));
      n += n < 0 ? 4 : -4;
    }
    return n == 2 ? row(row(first, 1), 1) : row(first, n);  // which saves a register
  }

  /// Rows `from` to `from + count - 1`.
  template <int count>
  RIDGEPOINT_INLINE Bundle<T, count> load(const T* first, int from = 0) const {
    return Bundle<T, count>::of(
        [&](int n) RIDGEPOINT_INLINE_LAMBDA { return Pack<T>::load(row(first, from + n)); });
  }

  template <int count>
  RIDGEPOINT_INLINE void store(const Bundle<T, count>& bundle, T* first) const {
#pragma GCC unroll 8
    for (int n = 0; n < count; ++n) bundle.packs[n].store(row(first, n));
  }

  template <int count>
  RIDGEPOINT_INLINE void prefetch(const T* first) const {
    first = opaque(first);
#pragma GCC unroll 8
    for (int n = 0; n < count; ++n) simd::prefetch(row(first, n));
  }

  template <int count>
  RIDGEPOINT_INLINE void prefetch_far(const T* first) const {
    first = opaque(first);
#pragma GCC unroll 8
    for (int n = 0; n < count; ++n) simd::prefetch_far(row(first, n));
  }

 private:
  static constexpr std::ptrdiff_t item = sizeof(T);

  std::ptrdiff_t once_;
  std::ptrdiff_t twice_;
  std::ptrdiff_t thrice_;
};

}  // namespace ridgepoint::simd
