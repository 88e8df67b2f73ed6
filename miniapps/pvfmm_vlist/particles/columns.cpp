// Columns that go by their places, in files without a header.
#include <numeric>
#include <set>

#include "common/base/text.hpp"
#include "miniapps/pvfmm_vlist/particles/particles.hpp"

namespace ridgepoint::fmm {

const char* column_list(int components) {
  return components == 0 ? "x y z" : components == 1 ? "x y z q" : "x y z fx fy fz";
}

bool fits_without_names(Index width, int components) {
  return width == 3 + components || (components == 0 && (width == 4 || width == 6));
}

std::vector<std::size_t> first_columns(int components) {
  std::vector<std::size_t> columns(3 + components);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

std::vector<std::size_t> numbered_columns(const ParticleFile& file, Index width) {
  std::vector<std::size_t> columns;
  for (const std::string& name : file.columns) {
    const double number = parse_number(name).value_or(0);
    if (number < 1 || number > static_cast<double>(width) || number != std::floor(number)) {
      throw bad_input("'{}' has no column '{}'; its columns are 1 to {}", file.path.string(), name,
                      width);
    }
    columns.push_back(static_cast<std::size_t>(number) - 1);
  }
  if (std::set(columns.begin(), columns.end()).size() < columns.size())
    throw bad_input("'columns' names a column twice");
  return columns;
}

void refuse_row_numbers(const ParticleFile& file, std::span<const double> first_column) {
  const auto skips = [](double above, double below) { return below != above + 1; };
  if (first_column.size() < 3 || (first_column[0] != 0 && first_column[0] != 1) ||
      std::ranges::adjacent_find(first_column, skips) != first_column.end())
    return;
  throw bad_input(
      "the first column of '{}' counts the rows, so it may not be x; say which are x, y and z, as "
      "in 'columns: [2, 3, 4]'",
      file.path.string());
}

}  // namespace ridgepoint::fmm
