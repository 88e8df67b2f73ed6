// The XYZ format of chemistry: the number of atoms, a line of remarks, and then an element, x, y
// and z on each line. In *extended* XYZ, the remarks name the columns, as in
// Properties=species:S:1:pos:R:3:charge:R:1.
#include <cctype>

#include "common/base/text.hpp"
#include "common/io/text_lines.hpp"
#include "miniapps/pvfmm_vlist/particles/particles.hpp"

namespace ridgepoint::fmm {
namespace {

std::vector<std::string> xyz_words(std::string line) {
  std::ranges::replace(line, '\t', ' ');
  return split_cells(line.substr(0, line.find(" #")), ' ');
}

std::optional<Index> whole_number(std::string_view text) {
  text = trim(text);
  if (text.empty() || text.size() > 15 || text.find_first_not_of("0123456789") != std::string::npos)
    return std::nullopt;
  return std::stoll(std::string(text));
}

/// Words may follow it, as in "40 atoms".
std::optional<Index> atom_count(const TextPiece& head) {
  const std::vector<std::string> words = xyz_words(head.lines[0]);
  if (words.empty() || (words.size() > 1 && parse_number(words[1]))) return std::nullopt;
  return whole_number(words[0]);
}

/// In lower case, and empty unless the file is extended XYZ.
std::string properties_of(const std::string& remarks) {
  std::string line = lower_case(remarks);
  std::ranges::replace_if(line, [](char c) { return c == '=' || c == '"' || c == '\''; }, ' ');
  const std::vector<std::string> words = xyz_words(line);
  const auto key = std::ranges::adjacent_find(words, [](const auto& word, const auto& next) {
    return word == "properties" && std::ranges::count(next, ':') >= 2;
  });
  return key == words.end() ? "" : key[1];
}

std::vector<std::size_t> columns_by_property(const std::string& properties, const std::string& file,
                                             int components) {
  const std::vector<std::string> parts = split(properties, ':');
  std::vector<std::size_t> columns;
  const auto add = [&](std::initializer_list<std::string_view> names, Index width) {
    for (const std::string_view name : names) {
      Index first = 0;
      for (std::size_t n = 0; n + 2 < parts.size(); n += 3) {
        const Index count = whole_number(parts[n + 2]).value_or(0);
        for (Index c = 0; c < width && parts[n] == name && count == width; ++c)
          columns.push_back(first + c);
        if (parts[n] == name && count == width) return;
        first += count;
      }
    }
    throw bad_input("{}:2: the Properties have no '{}'; give the columns' numbers under 'columns'",
                    file, *names.begin());
  };
  add({"pos", "positions"}, 3);
  if (components == 1) add({"charge", "charges", "initial_charges", "q"}, 1);
  if (components == 3) add({"forces", "force"}, 3);
  return columns;
}

std::vector<std::size_t> xyz_columns(const TextPiece& head, const ParticleFile& file,
                                     int components) {
  const std::string name = file.path.string();
  const Index width = std::ssize(xyz_words(head.lines[2]));
  if (!file.columns.empty()) return numbered_columns(file, width);
  if (const std::string properties = properties_of(head.lines[1]); !properties.empty())
    return columns_by_property(properties, name, components);
  if (components == 0 ? width < 4 : width != 4 + components) {
    throw bad_input(
        "{}:3: this XYZ file has {} numbers after the element, but {} are needed ({}){}", name,
        width - 1, 3 + components, column_list(components),
        width > 4 + components ? "; give their column numbers under 'columns'" : "");
  }
  std::vector<std::size_t> columns = first_columns(components);
  for (std::size_t& column : columns) ++column;
  return columns;
}

}  // namespace

bool is_xyz(const TextPiece& head, const ParticleFile& file) {
  if (head.lines.size() < 3 || !atom_count(head)) return false;
  if (!properties_of(head.lines[1]).empty()) return true;
  const std::vector<std::string> remarks = xyz_words(lower_case(head.lines[1]));
  const std::vector<std::string> atom = xyz_words(head.lines[2]);
  if (atom.size() < 4 || !parse_fortran_number(atom[3])) return false;
  // A table may have a count above its header, or above its first row.
  const auto is_heading = [&](const char* axis) { return std::ranges::count(remarks, axis) > 0; };
  const auto is_number = [&](int word) { return parse_fortran_number(remarks[word]).has_value(); };
  if (remarks.size() == atom.size() && ((is_heading("x") && is_heading("y") && is_heading("z")) ||
                                        (is_number(1) && is_number(2) && is_number(3))))
    return false;
  if (std::isalpha(static_cast<unsigned char>(atom[0][0])) != 0) return true;

  // Atomic numbers look like coordinates, so for them the name has to say so too.
  const auto starts_with_an_element = [](const std::string& line) {
    const std::vector<std::string> words = xyz_words(line);
    const Index element = words.size() < 4 ? 1 : whole_number(words[0]).value_or(0);
    return 1 <= element && element <= 118;
  };
  if (!std::all_of(head.lines.begin() + 2, head.lines.end(), starts_with_an_element)) return false;
  const bool is_named = lower_case(file.path.extension().string()).ends_with("xyz");
  if (is_named || !file.columns.empty()) return is_named;
  throw bad_input(
      "'{}' may be a table, or XYZ with atomic numbers in its first column; give the columns' "
      "numbers under 'columns'",
      file.path.string());
}

ParticleSet read_xyz(const Comm& comm, const TextPieces& text, const ParticleFile& file,
                     int components) {
  const std::string name = file.path.string();
  const Index atoms = atom_count(text.head()).value_or(0);
  const std::size_t width = xyz_words(text.head().lines[2]).size();
  const auto columns = comm.together([&] { return xyz_columns(text.head(), file, components); });
  ParticleSet set;
  text.read([&](const TextPiece& piece) {
    std::vector<double> rows;
    for (Index n = 0; n < std::ssize(piece.lines); ++n) {
      const Index line = piece.first_line + n;
      const std::vector<std::string> words = xyz_words(piece.lines[n]);
      if (line <= 2 || (line > atoms + 2 && words.empty())) continue;
      if (line > atoms + 2) {
        throw bad_input(
            "{}:{}: the file goes on after its {} atoms; save one frame of it, with nothing after "
            "the atoms",
            name, line, atoms);
      }
      if (words.size() != width || std::ranges::max(columns) >= width) {
        throw bad_input("{}:{}: this atom has {} entries, but {} are expected", name, line,
                        words.size(), std::max(width, std::ranges::max(columns) + 1));
      }
      for (const std::size_t column : columns) {
        const std::optional<double> number = parse_fortran_number(words[column]);
        if (!number)
          throw bad_input("{}:{}: expected a number, but found '{:.40}'", name, line,
                          words[column]);
        rows.push_back(*number);
      }
    }
    set.append(rows, components);
  });
  if (const Index found = comm.sum(set.count()); found < atoms)
    throw comm.shared(bad_input("'{}' ends after {} of its {} atoms", name, found, atoms));
  return set;
}

}  // namespace ridgepoint::fmm
