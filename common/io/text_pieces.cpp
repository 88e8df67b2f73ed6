#include "common/io/text_pieces.hpp"

#include "common/base/text.hpp"
#include "common/io/files.hpp"
#include "common/io/text_lines.hpp"

namespace ridgepoint {

TextPieces::TextPieces(Comm comm, std::filesystem::path file, Index piece_bytes)
    : comm_(std::move(comm)), file_(std::move(file)), piece_bytes_(round_up(piece_bytes, 2)) {
  std::string text;
  comm_.on_root([&] {
    size_ = input_size(file_);
    mark_ = read_bytes(file_, 0, 2);
    if (!is_utf16(mark_)) mark_.clear();
    text = join(lines_of(0), "\n");
  });
  size_ = comm_.max(size_);
  comm_.broadcast(mark_);
  comm_.broadcast(text);
  head_.lines = split(text, '\n');
}

/// The first start of a line after the piece's nominal start.
Index TextPieces::start_of(Index piece) const {
  const Index from = piece * piece_bytes_;
  if (piece == 0 || from >= size_) return std::min(from, size_);
  const std::string bytes = read_bytes(file_, from, longest_line);
  const Index width = mark_.empty() ? 1 : 2;
  const auto is = [&](Index at, char c) {
    const std::string unit = mark_.empty()        ? std::string{c}
                             : mark_[0] == '\xFF' ? std::string{c, '\0'}
                                                  : std::string{'\0', c};
    return bytes.compare(at, width, unit) == 0;
  };
  for (Index at = 0; at + width < std::ssize(bytes); at += width) {
    if (is(at, '\n') || (is(at, '\r') && !is(at + width, '\n'))) return from + at + width;
  }
  if (from + std::ssize(bytes) >= size_) return size_;
  throw bad_input("'{}' is not a text file with a row on each line", file_.string());
}

std::vector<std::string> TextPieces::lines_of(Index piece) const {
  const Index begin = start_of(piece);
  const std::string bytes = read_bytes(file_, begin, start_of(piece + 1) - begin);
  std::vector<std::string> lines = text_lines(begin > 0 ? mark_ + bytes : bytes, file_.string());
  if (!lines.empty() && lines.back().empty()) lines.pop_back();  // what follows the last line's end
  return lines;
}

void TextPieces::read(const std::function<void(const TextPiece&)>& take) const {
  const Index pieces = divide_up(size_, piece_bytes_);
  const Index begin = part_begin(pieces, comm_.size(), comm_.rank());
  const Index end = part_begin(pieces, comm_.size(), comm_.rank() + 1);
  // Messages give line numbers, so all shares but the last are counted first.
  const Index lines = comm_.together([&] {
    Index count = 0;
    for (Index n = begin; n < end && end < pieces; ++n) count += std::ssize(lines_of(n));
    return count;
  });
  TextPiece piece{.first_line = 1 + comm_.exscan(lines)};
  comm_.together([&] {
    for (Index n = begin; n < end; ++n) {
      piece.lines = lines_of(n);
      take(piece);
      piece.first_line += std::ssize(piece.lines);
    }
  });
}

}  // namespace ridgepoint
