// Two layouts of the data of a pack of particles, behind one interface.
#pragma once

#include <bit>
#include <utility>

#include "common/simd/math.hpp"
#include "common/simd/transpose.hpp"

namespace ridgepoint::xgc {

using Pack = simd::Doubles;
inline constexpr int lanes = Pack::lanes;

enum class Layout {
  records,  ///< an array of structures, from which a pack is gathered one lane at a time
  packed,   ///< a structure of arrays; and tables' records are read whole, and transposed
};

template <class Lane>
RIDGEPOINT_INLINE Pack gather(Lane value) {
  return [&]<int... lane>(std::integer_sequence<int, lane...>) RIDGEPOINT_INLINE_LAMBDA {
    return Pack::of(Pack::Register{value(lane)...});
  }(std::make_integer_sequence<int, lanes>());
}

/// Four numbers from `record(lane)` on, for each lane.
template <Layout layout, class Record>
RIDGEPOINT_INLINE std::array<Pack, 4> look_up(Record record) {
  if constexpr (layout == Layout::packed) {
    return simd::Transposer<double>::load<4>(record);
  } else {
    const auto member = [&](int m) RIDGEPOINT_INLINE_LAMBDA {
      return gather([&](int lane) RIDGEPOINT_INLINE_LAMBDA { return record(lane)[m]; });
    };
    return {member(0), member(1), member(2), member(3)};
  }
}

/// A Record for each lane. It has to be made of numbers alone.
template <template <class> class Record, Layout layout>
class Lanes;

template <template <class> class Record>
class Lanes<Record, Layout::packed> {
 public:
  RIDGEPOINT_INLINE const Record<Pack>& all() const { return packs_; }
  RIDGEPOINT_INLINE void set_all(const Record<Pack>& packs) { packs_ = packs; }

  RIDGEPOINT_INLINE Record<double> one(int lane) const {
    Numbers numbers{};
#pragma GCC unroll 16
    for (std::size_t m = 0; m < numbers.size(); ++m)
      numbers[m] = reinterpret_cast<const double*>(&packs_)[m * lanes + lane];
    return std::bit_cast<Record<double>>(numbers);
  }

  RIDGEPOINT_INLINE void set_one(int lane, const Record<double>& record) {
    const auto numbers = std::bit_cast<Numbers>(record);
#pragma GCC unroll 16
    for (std::size_t m = 0; m < numbers.size(); ++m)
      reinterpret_cast<double*>(&packs_)[m * lanes + lane] = numbers[m];
  }

 private:
  using Numbers = std::array<double, sizeof(Record<double>) / sizeof(double)>;

  Record<Pack> packs_;
};

template <template <class> class Record>
class Lanes<Record, Layout::records> {
 public:
  RIDGEPOINT_INLINE Record<Pack> all() const {
    Lanes<Record, Layout::packed> packs;
#pragma GCC unroll 8
    for (int lane = 0; lane < lanes; ++lane) packs.set_one(lane, records_[lane]);
    return packs.all();
  }

  RIDGEPOINT_INLINE void set_all(const Record<Pack>& record) {
    Lanes<Record, Layout::packed> packs;
    packs.set_all(record);
#pragma GCC unroll 8
    for (int lane = 0; lane < lanes; ++lane) records_[lane] = packs.one(lane);
  }

  RIDGEPOINT_INLINE Record<double> one(int lane) const { return records_[lane]; }
  RIDGEPOINT_INLINE void set_one(int lane, const Record<double>& record) {
    records_[lane] = record;
  }

 private:
  std::array<Record<double>, lanes> records_;
};

}  // namespace ridgepoint::xgc
