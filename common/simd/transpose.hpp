// Between records in memory and packs that hold one member of as many records as they have lanes.
//
// A pack is treated as two halves. Loads and stores place the halves, which spares one round of
// shuffles, and the rounds that are left stay within a half.
#pragma once

#include <array>
#include <cstring>
#include <utility>

#include "common/simd/pack.hpp"

namespace ridgepoint::simd {

/// For packs of 2 to 16 lanes. Records have a multiple of `half` members, at any address.
template <class T, int lanes = native_lanes<T>>
class Transposer {
 public:
  static constexpr int half = lanes / 2;
  template <std::size_t members>
  using Packs = std::array<Pack<T, lanes>, members>;

  /// `record(lane)` points to that lane's record.
  template <std::size_t members, class Record>
  RIDGEPOINT_INLINE static Packs<members> load(Record record) {
    Packs<members> packs;
#pragma GCC unroll 8
    for (std::size_t first = 0; first < members; first += half) {
      Square square;
#pragma GCC unroll 8
      for (int n = 0; n < half; ++n)
        square[n].all = join(read(record(n) + first), read(record(n + half) + first), each_lane);
      transpose(square);
#pragma GCC unroll 8
      for (int n = 0; n < half; ++n)
        packs[first + n] = Pack<T, lanes>::load(reinterpret_cast<const T*>(&square[n].all));
    }
    return packs;
  }

  /// With `add`, onto what the records hold. Several lanes may then have the same record.
  template <bool add = false, std::size_t members, class Record>
  RIDGEPOINT_INLINE static void store(const Packs<members>& packs, Record record) {
    const auto put = [](T* to, Half values)
                         RIDGEPOINT_INLINE_LAMBDA { write(to, add ? read(to) + values : values); };
#pragma GCC unroll 8
    for (std::size_t first = 0; first < members; first += half) {
      Square square = square_of(&packs[first]);
      transpose(square);
#pragma GCC unroll 8
      for (int n = 0; n < half; ++n) {
        put(record(n) + first, part<0>(square[n].all, each_of_half));
        put(record(n + half) + first, part<half>(square[n].all, each_of_half));
      }
    }
  }

  /// The sum of each pack's lanes. It is a transposition that adds what it brings together.
  template <std::size_t members>
  RIDGEPOINT_INLINE static void sum_lanes(const Packs<members>& packs, T* sums) {
#pragma GCC unroll 4
    for (std::size_t first = 0; first < members; first += half) {
      Square square = square_of(&packs[first]);
#pragma GCC unroll 4
      for (int left = half / 2; left > 0; left /= 2) {
#pragma GCC unroll 4
        for (int n = 0; n < left; ++n) {
          square[n].all = zip<0>(square[n].all, square[n + left].all, each_lane) +
                          zip<1>(square[n].all, square[n + left].all, each_lane);
        }
      }
      write(sums + first,
            part<0>(square[0].all, each_of_half) + part<half>(square[0].all, each_of_half));
    }
  }

 private:
  using Full [[gnu::vector_size(lanes * sizeof(T))]] = T;
  using Half [[gnu::vector_size(half * sizeof(T))]] = T;
  struct Row {  // a template's argument would lose the attribute
    Full all;
  };
  using Square = std::array<Row, half>;

  static constexpr auto each_lane = std::make_integer_sequence<int, lanes>{};
  static constexpr auto each_of_half = std::make_integer_sequence<int, half>{};

  RIDGEPOINT_INLINE static Half read(const T* from) {
    Half values;
    std::memcpy(&values, from, sizeof values);
    return values;
  }
  RIDGEPOINT_INLINE static void write(T* to, Half values) {
    std::memcpy(to, &values, sizeof values);
  }

  RIDGEPOINT_INLINE static Square square_of(const Pack<T, lanes>* packs) {
    Square square;
#pragma GCC unroll 8
    for (int n = 0; n < half; ++n) packs[n].store(reinterpret_cast<T*>(&square[n].all));
    return square;
  }

  // GCC 12 would join halves through memory, and part them with a shuffle that a store can spare.
  template <int... n>
  RIDGEPOINT_INLINE static Full join(Half low, Half high, std::integer_sequence<int, n...> /*n*/) {
#if defined(__AVX512F__)
    if constexpr (sizeof(Full) == 64) {
      return Full(
          _mm512_maskz_insertf64x4(0xFF, _mm512_castpd256_pd512(__m256d(low)), __m256d(high), 1));
    }
#endif
#if defined(__FMA__)
    if constexpr (sizeof(Full) == 32) return Full(_mm256_set_m128d(__m128d(high), __m128d(low)));
#endif
    return __builtin_shufflevector(low, high, n...);
  }

  template <int first, int... n>
  RIDGEPOINT_INLINE static Half part(Full all, std::integer_sequence<int, n...> /*n*/) {
#if defined(__AVX512F__)
    if constexpr (sizeof(Full) == 64 && first > 0)
      return Half(_mm512_maskz_extractf64x4_pd(0xFF, __m512d(all), 1));
#endif
#if defined(__FMA__)
    if constexpr (sizeof(Full) == 32 && first > 0)
      return Half(_mm256_extractf128_pd(__m256d(all), 1));
#endif
    return __builtin_shufflevector(all, all, (first + n)...);
  }

  /// In each half, the lower or the upper lanes of a and b by turns.
  template <int upper, int... n>
  RIDGEPOINT_INLINE static Full zip(Full a, Full b, std::integer_sequence<int, n...> /*n*/) {
    return __builtin_shufflevector(
        a, b, (n % 2 * lanes + n / half * half + upper * half / 2 + n % half / 2)...);
  }

  /// Of the lower halves, and of the upper ones.
  RIDGEPOINT_INLINE static void transpose(Square& square) {
#pragma GCC unroll 4
    for (int done = 1; done < half; done *= 2) {
      const Square before = square;
#pragma GCC unroll 4
      for (int n = 0; n < half / 2; ++n) {
        square[2 * n].all = zip<0>(before[n].all, before[n + half / 2].all, each_lane);
        square[2 * n + 1].all = zip<1>(before[n].all, before[n + half / 2].all, each_lane);
      }
    }
  }
};

}  // namespace ridgepoint::simd
