// The loops that the probe times. Each keeps one resource of a core busy, on the calling thread.
#pragma once

#include <cstdint>
#include <span>

#include "common/base/box.hpp"

namespace ridgepoint::probe {

/// The instructions in one repeat of the loops that work on registers or on one page.
inline constexpr int instructions_a_repeat = 96;

/// Integer adds that each need the one before, and so take a cycle each.
void dependent_adds(Index repeats);

enum class Width { scalar, vector };
enum class Mix { add, multiply, fma, multiply_and_add, fma_and_add, shuffle };
enum class Touch { load, neighbours, store, two_loads_and_a_store };

/// For one lane of one instruction, on average.
constexpr double flops_of(Mix mix) {
  return mix == Mix::fma ? 2 : mix == Mix::fma_and_add ? 1.5 : 1;
}

/// Defined for float and double.
template <class Real>
void arithmetic(Mix mix, Width width, Index repeats);

/// `data` has `touch_items` items, and starts a cache line.
void touch(Touch kind, Width width, double* data, Index repeats);
inline constexpr Index touch_items = 1024;

/// a;  b = a;  a = a;  a = b + s c
enum class Pattern { load, copy, update, triad };

/// These cut `data` into as many arrays as they need, and return the bytes that one repeat names.
double sweep(Pattern pattern, std::span<double> data, Index repeats);
double read_streams(int count, std::span<double> data, Index repeats);

/// Copies one half of `copied` to the other, and for each line also reads `ratio` lines of `read`,
/// round and round. Returns the bytes of the copy.
double copy_beside_reads(std::span<double> copied, std::span<const double> read, Index ratio,
                         Index repeats);

/// Reads or writes the items at `places`, none of which depends on another.
void visit_places(bool write, double* data, std::span<const std::uint32_t> places);

}  // namespace ridgepoint::probe
