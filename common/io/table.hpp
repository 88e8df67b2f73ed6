// Tables of numbers as people and spreadsheets save them: UTF-8 or UTF-16, any line ends, comments,
// a title above the header, blank rows, quoted cells, and commas, semicolons, tabs, bars or spaces
// between cells. Decimal commas are taken where they cannot be separators of thousands.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/io/table_layout.hpp"

namespace ridgepoint {

/// The usual names of the column for an axis (0 for x), such as "x", "posx" and "easting".
ColumnNames coordinate_names(int axis);

/// The axis's letter with each of the `words` before it or after it.
ColumnNames coordinate_names(int axis, std::initializer_list<const char*> words);

class Table {
 public:
  struct Column {
    std::size_t index;
    std::string unit;  ///< from a heading such as "x (km)" or "x_km"; in lower case, or empty
  };

  /// `name` stands for the table in messages, and the `known` names tell its header from a remark.
  /// Every problem is bad input, with its line.
  Table(const std::vector<std::string>& lines, const ColumnNames& known, std::string name);
  static Table read(const std::filesystem::path& file, const ColumnNames& known);

  /// The same, for a long file: calls `take` with one stretch of its rows after another.
  static void read(const std::filesystem::path& file, const ColumnNames& known,
                   const std::function<void(const Table&)>& take);

  /// Later lines of the same file, as a table with this one's form.
  [[nodiscard]] Table continued(const std::vector<std::string>& lines, Index first_line) const;

  [[nodiscard]] std::size_t columns() const { return layout_.columns; }

  /// Empty if the table has no header.
  [[nodiscard]] const std::vector<std::string>& headings() const { return layout_.headings; }

  /// The column whose heading is one of these names, or else starts with one. Two such columns are
  /// an error.
  [[nodiscard]] std::optional<Column> find(const ColumnNames& names) const;

  /// The words above the data, and in a column "unit", that may be units which no heading has.
  [[nodiscard]] std::vector<std::string> remarked_units() const;

  /// For columns that go by their places. Refuses a remark that names them in another order.
  void require_order(const std::vector<ColumnNames>& order) const;

  /// Every row must have a number in this column. Other columns may hold anything.
  [[nodiscard]] std::vector<double> numbers(std::size_t column) const;

  /// The same for several columns, row after row.
  [[nodiscard]] std::vector<double> numbers(const std::vector<std::size_t>& columns) const;

  /// "points.csv:12", for a row counted from 0.
  [[nodiscard]] std::string where(std::size_t row) const;

 private:
  struct Row {
    Index line;
    std::vector<std::string> cells;
  };

  Table() = default;
  void add_rows(std::span<const std::string> lines, Index first_line);
  void check_row(const std::string& line, const Row& row) const;
  void refuse_numbered_columns() const;
  void refuse_unnamed_total() const;
  void refuse_points_for_thousands() const;
  void settle_decimal_mark();
  [[nodiscard]] double number(std::size_t row, std::size_t column) const;

  std::string name_;
  TableLayout layout_;
  std::vector<Row> rows_;
  bool decimal_comma_ = false;
};

}  // namespace ridgepoint
