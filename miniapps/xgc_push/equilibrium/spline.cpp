#include "miniapps/xgc_push/equilibrium/spline.hpp"

#include "common/base/box.hpp"

namespace ridgepoint::xgc {
namespace {

/// Solves s[i-1] + 4 s[i] + s[i+1] = 3 (y[i+1] - y[i-1]), with s[0] + 2 s[1] given at each end.
std::vector<double> slopes_of(std::span<const double> y) {
  const Index last = std::ssize(y) - 1;
  std::vector<double> slopes(y.size());
  std::vector<double> upper(y.size(), 2);
  slopes[0] = (4 * y[1] + y[2] - 5 * y[0]) / 2;
  for (Index i = 1; i < last; ++i) {
    upper[i] = 1 / (4 - upper[i - 1]);
    slopes[i] = (3 * (y[i + 1] - y[i - 1]) - slopes[i - 1]) * upper[i];
  }
  const double end = (5 * y[last] - 4 * y[last - 1] - y[last - 2]) / 2;
  slopes[last] = (end - 2 * slopes[last - 1]) / (1 - 2 * upper[last - 1]);
  for (Index i = last - 1; i >= 0; --i) slopes[i] -= upper[i] * slopes[i + 1];
  return slopes;
}

}  // namespace

std::vector<Cubic> spline(std::span<const double> values) {
  const std::vector<double> s = slopes_of(values);
  std::vector<Cubic> pieces(values.size() - 1);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const double rise = values[i + 1] - values[i];
    pieces[i] = {values[i], s[i], 3 * rise - 2 * s[i] - s[i + 1], s[i] + s[i + 1] - 2 * rise};
  }
  return pieces;
}

/// Splines each row, and then each of those coefficients up its column.
std::vector<Bicubic> bicubic_spline(std::span<const double> values, int values_in_a_row) {
  const Index rows = std::ssize(values) / values_in_a_row;
  const Index columns = values_in_a_row - 1;
  std::vector<std::vector<Cubic>> across(rows);
  for (Index row = 0; row < rows; ++row)
    across[row] = spline(values.subspan(row * values_in_a_row, values_in_a_row));
  std::vector<Bicubic> cells((rows - 1) * columns);
  std::vector<double> line(rows);
  for (Index column = 0; column < columns; ++column) {
    for (int i = 0; i < 4; ++i) {
      for (Index row = 0; row < rows; ++row) line[row] = across[row][column][i];
      const std::vector<Cubic> up = spline(line);
      for (Index row = 0; row + 1 < rows; ++row) {
        for (int j = 0; j < 4; ++j)
          cells[row * columns + column].coefficients[4 * j + i] = up[row][j];
      }
    }
  }
  return cells;
}

}  // namespace ridgepoint::xgc
