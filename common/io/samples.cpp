#include "common/io/samples.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace ridgepoint {
namespace {

template <class Sample>
std::vector<double> decode(std::span<const char> bytes, bool swap) {
  std::vector<double> values(bytes.size() / sizeof(Sample));
  for (std::size_t n = 0; n < values.size(); ++n) {
    std::array<char, sizeof(Sample)> sample{};
    std::memcpy(sample.data(), &bytes[n * sizeof(Sample)], sizeof(Sample));
    if (swap) std::ranges::reverse(sample);
    values[n] = static_cast<double>(std::bit_cast<Sample>(sample));
  }
  return values;
}

struct Codec {
  int bytes;
  std::vector<double> (*decode)(std::span<const char>, bool);
};

template <class... Samples>
constexpr std::array codecs_for{Codec{sizeof(Samples), decode<Samples>}...};

// In the order of SampleType.
constexpr auto codecs =
    codecs_for<float, double, std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t,
               std::uint16_t, std::uint32_t, std::uint64_t>;

}  // namespace

int sample_bytes(SampleType type) { return codecs[static_cast<int>(type)].bytes; }

std::vector<double> decode_samples(std::span<const char> bytes, SampleType type, bool big_endian) {
  return codecs[static_cast<int>(type)].decode(
      bytes, big_endian != (std::endian::native == std::endian::big));
}

}  // namespace ridgepoint
