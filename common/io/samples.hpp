// Numbers as binary files store them.
#pragma once

#include <span>
#include <vector>

namespace ridgepoint {

enum class SampleType {
  float32,
  float64,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64
};

int sample_bytes(SampleType type);

std::vector<double> decode_samples(std::span<const char> bytes, SampleType type, bool big_endian);

}  // namespace ridgepoint
