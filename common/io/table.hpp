// Tables of numbers as people and spreadsheets save them: UTF-8 or UTF-16, any line ends, comments,
// a title above the header, blank rows, quoted cells, and commas, semicolons, tabs, bars or spaces
// between cells. Decimal commas are taken where they cannot be separators of thousands.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/io/table_layout.hpp"
#include "common/io/text_pieces.hpp"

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

  /// For a long file, whose head made this table: any of its pieces, in the same form.
  [[nodiscard]] Table of_piece(const TextPiece& piece) const;

  [[nodiscard]] std::size_t columns() const { return layout_.columns; }

  /// Empty if the table has no header.
  [[nodiscard]] const std::vector<std::string>& headings() const { return layout_.headings; }

  /// The column whose heading is one of these names, or else starts with one. Two such columns are
  /// an error.
  [[nodiscard]] std::optional<Column> find(const ColumnNames& names) const;

  /// The words of remarks, and of columns such as "unit", that may be units which no heading has.
  [[nodiscard]] std::vector<std::string> remarked_units() const;

  /// For columns that go by their places. Refuses a remark that names them in another order.
  void require_order(const std::vector<ColumnNames>& order) const;

  /// Row after row. Every row must have numbers in these columns; others may hold anything.
  [[nodiscard]] std::vector<double> numbers(const std::vector<std::size_t>& columns) const;

  /// "points.csv:12", for a row counted from 0.
  [[nodiscard]] std::string where(std::size_t row) const;

 private:
  Table(std::string name, TableLayout layout)
      : name_(std::move(name)), layout_(std::move(layout)) {}
  void add_rows(std::span<const std::string> lines, Index first_line);
  [[nodiscard]] std::size_t rows() const { return lines_.size(); }
  [[nodiscard]] const std::string& cell(std::size_t row, std::size_t column) const {
    return cells_[row * columns() + column];
  }

  std::string name_;
  TableLayout layout_;
  std::vector<std::string> cells_;  ///< row after row
  std::vector<Index> lines_;        ///< of each row
};

}  // namespace ridgepoint
