// `pinned` hides each value from the compiler, which would otherwise drop or merge this work.
#include "tools/machine_probe/loops.hpp"

#include <array>

#include "common/simd/pack.hpp"

namespace ridgepoint::probe {
namespace {

using Pack = simd::Pack<double>;
using simd::pinned;

constexpr Index line = simd::cache_line_bytes / sizeof(double);
constexpr Index turn = 8 * line;  ///< items that an unrolled loop takes at once

/// Keeps one repeat's loads and stores from standing in for the next one's.
RIDGEPOINT_INLINE void forget_memory() { asm volatile("" ::: "memory"); }

template <Mix mix, class Value>
[[gnu::noinline]] void run_mix(Value a, Value b, Index repeats) {
  std::array<Value, 12> sums;  // more than the multiply-adds that can be in flight
  sums.fill(a);
  for (Index repeat = 0; repeat < repeats; ++repeat) {
#pragma GCC unroll 96
    for (int n = 0; n < instructions_a_repeat; ++n) {
      a = pinned(a);
      const bool pairs = mix == Mix::multiply_and_add || mix == Mix::fma_and_add;
      Value& sum = sums[(pairs ? n / 2 : n) % sums.size()];
      if (mix == Mix::add || (pairs && n % 2 == 1)) {
        pinned(a + b);
      } else if (mix == Mix::fma || mix == Mix::fma_and_add) {
        sum = pinned(mul_add(a, b, sum));
      } else if (mix != Mix::shuffle) {
        pinned(a * b);
      } else if constexpr (!std::is_floating_point_v<Value>) {
        pinned(Value::window(a, b, 1));
      }
    }
  }
}

template <class Value>
void run_any_mix(Mix mix, Value a, Value b, Index repeats) {
  constexpr std::array loops{
      run_mix<Mix::add, Value>,         run_mix<Mix::multiply, Value>,
      run_mix<Mix::fma, Value>,         run_mix<Mix::multiply_and_add, Value>,
      run_mix<Mix::fma_and_add, Value>, run_mix<Mix::shuffle, Value>};
  loops[static_cast<int>(mix)](pinned(a), pinned(b), repeats);
}

/// Split loads come as in a stencil: an aligned vector, and the two that lie one item off it.
template <Touch kind, Width width>
[[gnu::noinline]] void run_touch(double* data, Index repeats) {
  constexpr Index lanes = width == Width::vector ? Pack::lanes : 1;
  for (Index repeat = 0; repeat < repeats; ++repeat) {
#pragma GCC unroll 96
    for (int n = 0; n < instructions_a_repeat; ++n) {
      const bool mixed = kind == Touch::two_loads_and_a_store;
      const bool store = kind == Touch::store || (mixed && n % 3 == 2);
      const Index slot = !mixed ? n : store ? 2 * instructions_a_repeat / 3 + n / 3 : n - n / 3;
      double* const at =
          data + (kind == Touch::neighbours ? (1 + n / 3) * lanes + n % 3 - 1 : slot * lanes);
      if constexpr (width == Width::vector) {
        store ? Pack(1).store(at) : void(pinned(Pack::load(at)));
      } else {
        store ? void(*at = 1) : void(pinned(*at));
      }
      forget_memory();
    }
  }
}

template <Width width>
constexpr std::array touch_loops{run_touch<Touch::load, width>, run_touch<Touch::neighbours, width>,
                                 run_touch<Touch::store, width>,
                                 run_touch<Touch::two_loads_and_a_store, width>};

/// Arrays of equal length in one buffer, an odd number of lines apart so as to use all cache sets.
struct Arrays {
  Index length;
  Index pitch;

  Arrays(Index items, Index count)
      : length(std::max(round_down(items / count - line, turn), turn)), pitch(length + line) {}
};

template <Pattern pattern>
[[gnu::noinline]] double run_sweep(std::span<double> data, Index repeats) {
  constexpr int count = pattern == Pattern::triad ? 3 : pattern == Pattern::copy ? 2 : 1;
  const auto [length, pitch] = Arrays(std::ssize(data), count);
  const Pack scale = pinned(Pack(0.5));
  for (Index repeat = 0; repeat < repeats; ++repeat) {
    for (double* first = data.data(); first != data.data() + length; first += turn) {
#pragma GCC unroll 32
      for (double* a = first; a != first + turn; a += Pack::lanes) {
        if constexpr (pattern == Pattern::load) pinned(Pack::load(a));
        if constexpr (pattern == Pattern::copy) pinned(Pack::load(a + pitch)).store(a);
        if constexpr (pattern == Pattern::update) pinned(Pack::load(a)).store(a);
        if constexpr (pattern == Pattern::triad)
          mul_add(scale, Pack::load(a + 2 * pitch), Pack::load(a + pitch)).store(a);
      }
    }
    forget_memory();
  }
  return 8.0 * static_cast<double>(length) * (pattern == Pattern::update ? 2 : count);
}

template <Index lines>
RIDGEPOINT_INLINE void read_lines(const double* first) {
#pragma GCC unroll 16
  for (Index n = 0; n < lines * line; n += Pack::lanes) pinned(Pack::load(first + n));
}

}  // namespace

void dependent_adds(Index repeats) {
  std::uint64_t sum = 0;
  const auto step = simd::opaque(std::uint64_t{1});  // some processors add constants in no time
  for (Index repeat = 0; repeat < repeats; ++repeat) {
#pragma GCC unroll 96
    for (int n = 0; n < instructions_a_repeat; ++n) sum = simd::opaque(sum + step);
  }
  asm volatile("" : : "r"(sum));
}

template <class Real>
void arithmetic(Mix mix, Width width, Index repeats) {
  if (width == Width::scalar) {
    run_any_mix(mix, Real(0.75), Real(1.25), repeats);
  } else {
    run_any_mix(mix, simd::Pack<Real>(0.75), simd::Pack<Real>(1.25), repeats);
  }
}

template void arithmetic<float>(Mix, Width, Index);
template void arithmetic<double>(Mix, Width, Index);

void touch(Touch kind, Width width, double* data, Index repeats) {
  const auto& loops =
      width == Width::vector ? touch_loops<Width::vector> : touch_loops<Width::scalar>;
  loops[static_cast<int>(kind)](data, repeats);
}

double sweep(Pattern pattern, std::span<double> data, Index repeats) {
  constexpr std::array loops{run_sweep<Pattern::load>, run_sweep<Pattern::copy>,
                             run_sweep<Pattern::update>, run_sweep<Pattern::triad>};
  return loops[static_cast<int>(pattern)](data, repeats);
}

double read_streams(int count, std::span<double> data, Index repeats) {
  const auto [length, pitch] = Arrays(std::ssize(data), count);
  for (Index repeat = 0; repeat < repeats; ++repeat) {
    for (Index i = 0; i < length; i += 2 * line) {
      for (int stream = 0; stream < count; ++stream) read_lines<2>(&data[stream * pitch + i]);
    }
    forget_memory();
  }
  return 8.0 * static_cast<double>(length) * count;
}

double copy_beside_reads(std::span<double> copied, std::span<const double> read, Index ratio,
                         Index repeats) {
  constexpr Index group = 2;
  const auto [length, pitch] = Arrays(std::ssize(copied), 2);
  const double* const end = read.data() + round_down(std::ssize(read), ratio * group * line);
  const double* place = read.data();
  for (Index repeat = 0; repeat < repeats; ++repeat) {
    for (double* a = copied.data(); a != copied.data() + length; a += group * line) {
#pragma GCC unroll 8
      for (Index n = 0; n < group * line; n += Pack::lanes)
        pinned(Pack::load(a + pitch + n)).store(a + n);
      for (Index n = 0; n < ratio; ++n, place += group * line) read_lines<group>(place);
      if (place == end) place = read.data();
    }
    forget_memory();
  }
  return 16.0 * static_cast<double>(length);
}

void visit_places(bool write, double* data, std::span<const std::uint32_t> places) {
  if (write) {
#pragma GCC unroll 4
    for (const std::uint32_t place : places) data[place] = pinned(1.0);
  } else {
#pragma GCC unroll 4
    for (const std::uint32_t place : places) pinned(data[place]);
  }
  forget_memory();
}

}  // namespace ridgepoint::probe
