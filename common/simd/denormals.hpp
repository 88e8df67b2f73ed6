// Ahead of a wave front, values decay through the denormal range, where an operation can take a
// hundred times as long. Flushing them to zero keeps the speed independent of the data.
#pragma once

#include <cstdint>

namespace ridgepoint::simd {

/// While one exists, all `threads` flush denormals. Does nothing but on x86-64 and AArch64.
class FlushDenormals {
 public:
  explicit FlushDenormals(int threads);
  ~FlushDenormals();
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  int threads_;
  std::uint64_t previous_mode_;
};

}  // namespace ridgepoint::simd
