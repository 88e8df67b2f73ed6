// What the readers of positions and of wavelets share.
#pragma once

#include <filesystem>
#include <optional>

#include "common/base/error.hpp"
#include "common/io/table.hpp"
#include "common/seismic/trace_file.hpp"

namespace ridgepoint {

inline constexpr Index largest_table_bytes = 500'000'000;

inline bool has_traces(const std::filesystem::path& file) {
  const FileFormat format = recognise(file);
  return format == FileFormat::segy || format == FileFormat::su;
}

/// A column's unit in SI, by `in_si`. One that has no unit is in SI, unless a remark says
/// otherwise.
inline double column_scale(const Table& table, const std::filesystem::path& file,
                           const Table::Column& column,
                           std::optional<double> (*in_si)(const std::string&),
                           const char* examples) {
  if (column.unit.empty() || column.unit == "utm") {
    for (const std::string& unit : table.remarked_units()) {
      if (in_si(unit).value_or(1) == 1) continue;
      throw bad_input(
          "'{}' mentions the unit '{}', but not in the heading of column {}; give each column a "
          "heading with its unit, as in 'name ({})'",
          file.string(), unit, column.index + 1, unit);
    }
    return 1;
  }
  if (const auto scale = in_si(column.unit)) return *scale;
  throw bad_input("'{}': the heading '{}' has no unit such as {}", file.string(),
                  table.headings()[column.index], examples);
}

}  // namespace ridgepoint
