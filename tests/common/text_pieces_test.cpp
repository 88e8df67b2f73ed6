#include "common/io/text_pieces.hpp"

#include "common/io/files.hpp"
#include "tests/support.hpp"

namespace ridgepoint {
namespace {

TEST(TextPieces, EachLineIsReadOnceWithItsNumberWhereverTheCutsFall) {
  const Comm comm = Comm::world();
  const test::ScratchFolder folder;
  const std::vector<std::string> lines{"first", "",    "a line longer than a piece", "", "",
                                       "x",     "last"};
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    for (const bool utf16 : {false, true}) {
      std::string bytes = utf16 ? "\xFF\xFE" : "";
      for (const std::string& line : lines) {
        for (const char c : line + end) bytes += utf16 ? std::string{c, '\0'} : std::string{c};
      }
      comm.on_root([&] { write_text(folder / "lines.txt", bytes); });
      for (Index piece_bytes = 2; piece_bytes < 20; piece_bytes += 2) {
        Index count = 0;
        TextPieces(comm, folder / "lines.txt", piece_bytes).read([&](const TextPiece& piece) {
          for (std::size_t n = 0; n < piece.lines.size(); ++n, ++count)
            EXPECT_EQ(piece.lines[n], lines.at(piece.first_line - 1 + n));
        });
        EXPECT_EQ(comm.sum(count), std::ssize(lines));
      }
    }
  }
}

}  // namespace
}  // namespace ridgepoint
