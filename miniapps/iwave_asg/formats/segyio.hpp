// The thin layer over segyio's C interface that the reader and the writer share.
#pragma once

#include <segyio/segy.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>

namespace ridgepoint::iwave {

inline constexpr long segy_file_headers = SEGY_TEXT_HEADER_SIZE + SEGY_BINARY_HEADER_SIZE;

using SegyHandle = std::unique_ptr<segy_file, int (*)(segy_file*)>;

/// Null if the file cannot be opened. segyio hands headers over big-endian, whatever the file is.
inline SegyHandle open_segy(const std::filesystem::path& file, const char* mode, int format,
                            bool big_endian) {
  SegyHandle handle(segy_open(file.c_str(), mode), segy_close);
  if (handle) segy_set_format(handle.get(), format | (big_endian ? SEGY_MSB : SEGY_LSB));
  return handle;
}

struct TraceHeader {
  std::array<char, SEGY_TRACE_HEADER_SIZE> bytes{};

  /// `field` is the number of its first byte, as in the standard.
  [[nodiscard]] std::int32_t operator[](int field) const {
    std::int32_t value = 0;
    segy_get_field(bytes.data(), field, &value);
    return value;
  }

  void set(int field, std::int64_t value) {
    segy_set_field(bytes.data(), field, static_cast<std::int32_t>(value));
  }

  /// A field times its scalar, which divides if it is negative.
  [[nodiscard]] double scaled(int field, int scalar_field) const {
    const double scalar = static_cast<std::int16_t>((*this)[scalar_field]);
    return scalar < 0 ? (*this)[field] / -scalar : (*this)[field] * std::max(scalar, 1.0);
  }
};

}  // namespace ridgepoint::iwave
