// Counter-based random numbers and checksums. Both depend only on what is hashed, so neither
// changes with the number of ranks or threads.
#pragma once

#include <bit>
#include <cstdint>

namespace ridgepoint {

/// The SplitMix64 output function: each bit of the input reaches each bit of the result.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits += 0x9e3779b97f4a7c15ULL;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31U);
}

constexpr std::uint64_t hash_pair(std::uint64_t key, std::uint64_t counter) {
  return scramble(key ^ scramble(counter));
}

/// Number `counter` of stream `key`, uniform in [-1, 1).
constexpr double uniform_noise(std::uint64_t key, std::uint64_t counter) {
  return static_cast<double>(hash_pair(key, counter) >> 11U) * 0x1p-52 - 1;
}

/// The same number, scaled to [0, 1).
constexpr double uniform_fraction(std::uint64_t key, std::uint64_t counter) {
  return (uniform_noise(key, counter) + 1) / 2;
}

/// One value's term in a checksum. Terms are added modulo 2^64, in any order.
constexpr std::uint64_t checksum_term(std::uint64_t position, double value) {
  return hash_pair(std::bit_cast<std::uint64_t>(value + 0.0), position);  // -0 counts as +0
}

/// One value's term in a fingerprint, which is the sum of such terms. A checksum changes wholly
/// with the last bit of any value; a fingerprint changes by about the L2 norm of the change.
constexpr double fingerprint_term(std::uint64_t position, double value) {
  return uniform_noise(position, 0) < 0 ? -value : value;
}

}  // namespace ridgepoint
