// Columns that go by their places, in files without a header.
#include <cmath>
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
  const auto is_whole = [](double x) { return x >= 0 && x == std::floor(x); };
  if (first_column.size() < 3 || !std::ranges::all_of(first_column, is_whole) ||
      std::set(first_column.begin(), first_column.end()).size() < first_column.size())
    return;
  throw bad_input(
      "the first column of '{}' may number the rows, and not be x; say which are x, y and z, as in "
      "'columns: [2, 3, 4]'",
      file.path.string());
}

}  // namespace ridgepoint::fmm
