// A text file of any length, read by all ranks: each takes a contiguous share, a piece at a time.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "common/base/box.hpp"
#include "common/parallel/comm.hpp"

namespace ridgepoint {

/// Whole lines, as text_lines() gives them.
struct TextPiece {
  Index first_line = 1;
  std::vector<std::string> lines;
};

/// Where the file is cut does not depend on the number of ranks. All members are collective.
class TextPieces {
 public:
  TextPieces(Comm comm, std::filesystem::path file, Index piece_bytes = Index{1} << 20U);

  /// The first piece, which every rank has, to learn the file's form from.
  [[nodiscard]] const TextPiece& head() const { return head_; }

  /// Calls `take` for each piece of this rank's share, in order. The root's starts with the head.
  /// If it throws, every rank throws the error that comes first in the file.
  void read(const std::function<void(const TextPiece&)>& take) const;

 private:
  [[nodiscard]] Index start_of(Index piece) const;
  [[nodiscard]] std::vector<std::string> lines_of(Index piece) const;

  Comm comm_;
  std::filesystem::path file_;
  Index piece_bytes_;
  Index size_ = 0;
  std::string mark_;  ///< the byte-order mark of UTF-16; otherwise empty
  TextPiece head_;
};

}  // namespace ridgepoint
