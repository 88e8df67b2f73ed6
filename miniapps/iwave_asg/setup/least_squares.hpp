// Small least-squares fits, by the modified Gram-Schmidt method. Every rank makes the same fit, and
// must get the same bits, which a LAPACK that picks its kernels for each processor would not give.
#pragma once

#include <numeric>
#include <vector>

namespace ridgepoint::iwave {

/// The x that brings the sum of x[n] columns[n] closest to `wanted`. The columns are independent.
inline std::vector<double> least_squares(std::vector<std::vector<double>> columns,
                                         std::vector<double> wanted) {
  const std::size_t unknowns = columns.size();
  columns.push_back(std::move(wanted));
  const auto dot = [&](std::size_t a, std::size_t b) {
    return std::inner_product(columns[a].begin(), columns[a].end(), columns[b].begin(), 0.0);
  };
  std::vector triangle(unknowns, std::vector<double>(unknowns + 1));
  for (std::size_t n = 0; n < unknowns; ++n) {
    const double square = dot(n, n);
    for (std::size_t later = n + 1; later <= unknowns; ++later) {
      const double share = triangle[n][later] = dot(n, later) / square;
      for (std::size_t row = 0; row < columns[n].size(); ++row)
        columns[later][row] -= share * columns[n][row];
    }
  }
  std::vector<double> x(unknowns);
  for (std::size_t n = unknowns; n-- > 0;) {
    x[n] = triangle[n][unknowns];
    for (std::size_t later = n + 1; later < unknowns; ++later)
      x[n] -= triangle[n][later] * x[later];
  }
  return x;
}

}  // namespace ridgepoint::iwave
