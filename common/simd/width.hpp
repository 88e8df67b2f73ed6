// The vector width of this build, for code that lays out data but needs no vector types.
#pragma once

#include <cstddef>

namespace ridgepoint::simd {

#if defined(RIDGEPOINT_SIMD_BYTES)
inline constexpr int native_bytes = RIDGEPOINT_SIMD_BYTES;
#elif defined(__AVX512F__)
inline constexpr int native_bytes = 64;
#elif defined(__AVX__)
inline constexpr int native_bytes = 32;
#else
inline constexpr int native_bytes = 16;
#endif

template <class T>
inline constexpr int native_lanes = native_bytes / static_cast<int>(sizeof(T));

inline constexpr std::ptrdiff_t cache_line_bytes = 64;

}  // namespace ridgepoint::simd
