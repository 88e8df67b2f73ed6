// Dense matrices, through BLAS and LAPACK.
#pragma once

#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint::fmm {

/// Square, and stored by columns.
struct Matrix {
  explicit Matrix(Index rows) : size(rows), values(rows * rows) {}

  double& operator()(Index row, Index column) { return values[row + column * size]; }

  Index size;
  std::vector<double> values;
};

enum class Transposed : bool { no, yes };

/// results = matrix x vectors, for `count` vectors that lie one after another. It runs on the
/// calling thread.
void multiply(const Matrix& matrix, Transposed transposed, const double* vectors, Index count,
              double* results);

/// V S^-1 and U^T. Their product would lose all accuracy at high orders, so they have to be applied
/// one after the other.
struct PseudoInverse {
  Matrix second;
  Matrix first;
};

/// Without the singular values under `cut` times the largest.
PseudoInverse pseudo_inverse(Matrix matrix, double cut);

}  // namespace ridgepoint::fmm
