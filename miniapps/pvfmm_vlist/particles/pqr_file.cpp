// PQR, as APBS defines it: after ATOM or HETATM come a serial number, the atom's and the residue's
// names, perhaps a chain, the residue's number, and then x, y, z, charge and radius.
#include <cctype>

#include "common/base/text.hpp"
#include "common/io/text_lines.hpp"
#include "miniapps/pvfmm_vlist/particles/particles.hpp"

namespace ridgepoint::fmm {
namespace {

using Words = std::vector<std::string>;

bool is_digit(unsigned char c) { return std::isdigit(c) != 0; }

bool is_atom(std::string_view line) {
  line = trim(line);
  return line.starts_with("HETATM") || (line.starts_with("ATOM") && line.size() > 4 &&
                                        (std::isspace(line[4]) != 0 || is_digit(line[4])));
}

/// PDB has an occupancy and a B-factor in the columns 55 to 66, each with two decimals.
bool is_pdb_atom(std::string_view line) {
  return line.size() >= 66 && line[34] == '.' && line[57] == '.' && line[63] == '.' &&
         is_digit(line[65]) && (line.size() == 66 || line[66] == ' ');
}

/// Programs that keep to PDB's columns let wide coordinates run together: -100.125-200.250. Those
/// have three decimals.
Words words_of(std::string_view line) {
  Words words;
  for (std::string word : split_cells(line, ' ')) {
    while (std::ranges::count(word, '.') > 1 && word.size() > word.find('.') + 4) {
      const std::size_t length = word.find('.') + 4;
      words.push_back(word.substr(0, length));
      word.erase(0, length);
    }
    words.push_back(word);
  }
  // Some add the element's symbol.
  if (words.back().size() <= 2 && std::ranges::none_of(words.back(), is_digit)) words.pop_back();
  return words;
}

/// Fields before the numbers may run together too, so they are counted from the end.
std::array<double, 5> read_atom(const std::string& line, const std::string& where) {
  const Words words = words_of(line);
  const Index x = std::ssize(words) - 5;
  // In a short row, the residue's number would be taken for x.
  const bool whole = x >= 3 && (words[x].find('.') != std::string::npos ||
                                (x >= 5 && std::ranges::any_of(words[x - 1], is_digit)));
  if (!whole)
    throw bad_input("{}: expected x, y, z, charge and radius at the end of this atom", where);
  if (words[x - 1].find('.') != std::string::npos)
    throw bad_input("{}: this atom has more numbers than x, y, z, charge and radius", where);
  std::array<double, 5> numbers{};
  for (Index n = 0; n < 5; ++n) {
    const auto number = parse_number(words[x + n]);
    if (!number) throw bad_input("{}: expected a number, but found '{:.40}'", where, words[x + n]);
    numbers[n] = *number;
  }
  return numbers;
}

}  // namespace

bool is_pqr(const TextPiece& head) {
  return std::ranges::any_of(head.lines, [](const std::string& line) {
    return is_atom(line) && std::ranges::any_of(line, is_digit);
  });
}

ParticleSet read_pqr(const TextPieces& text, const ParticleFile& file, int components) {
  const std::string name = file.path.string();
  const std::string extension = lower_case(file.path.extension().string());
  ParticleSet set{.is_molecule = true};
  text.read([&](const TextPiece& piece) {
    if (components == 3)
      throw bad_input("'{}' is a PQR file, which holds charges, but the stokes kernel needs forces",
                      name);
    for (Index n = 0; n < std::ssize(piece.lines); ++n) {
      const std::string& line = piece.lines[n];
      const std::string where = fmt::format("{}:{}", name, piece.first_line + n);
      if (line.starts_with("MODEL") && parse_number(trim(line.substr(5))).value_or(1) > 1)
        throw bad_input("{}: the file has several models; save one of them", where);
      if (!is_atom(line)) continue;
      // Some programs put PQR's two numbers in those columns, so its name outranks them.
      if (components == 1 && (extension == ".pdb" || (extension != ".pqr" && is_pdb_atom(line))))
        throw bad_input("{}: this is PDB, which has no charges; convert it to PQR", where);
      const auto [x, y, z, charge, radius] = read_atom(line, where);
      set.positions.push_back({x, y, z});
      if (components == 1) set.densities.push_back(charge);
    }
  });
  return set;
}

}  // namespace ridgepoint::fmm
