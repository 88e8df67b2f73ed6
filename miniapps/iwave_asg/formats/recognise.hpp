// What a file is, from its contents.
#pragma once

#include <filesystem>
#include <optional>

#include "common/base/box.hpp"

namespace ridgepoint::iwave {

enum class FileFormat { unknown, hdf5, rsf, segy, su, raw };

/// How a SEG-Y or SU file is built. SU is SEG-Y's traces without the file's headers.
struct TraceLayout {
  bool is_su = false;
  bool big_endian = true;
  int format = 5;  ///< SEG-Y's code for the type of the samples
  int sample_bytes = 4;
  int samples = 0;
  Index first_trace = 0;  ///< its offset in bytes
  Index file_bytes = 0;

  [[nodiscard]] Index trace_bytes() const { return 240 + Index{samples} * sample_bytes; }
  [[nodiscard]] Index traces() const { return (file_bytes - first_trace) / trace_bytes(); }
  [[nodiscard]] bool is_whole() const {
    return traces() > 0 && (file_bytes - first_trace) % trace_bytes() == 0;
  }
};

/// The reading that fits the file best, which may be of a truncated file. `only` may be segy or
/// su, and `big_endian` may fix the byte order.
std::optional<TraceLayout> find_trace_layout(const std::filesystem::path& file,
                                             FileFormat only = FileFormat::unknown,
                                             std::optional<bool> big_endian = std::nullopt);

/// Never `raw`, which has no marks.
FileFormat recognise(const std::filesystem::path& file);

}  // namespace ridgepoint::iwave
