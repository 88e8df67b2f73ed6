// Dense matrices, through BLAS and LAPACK.
#pragma once

#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint::fmm {

/// Stored by columns.
struct Matrix {
  Matrix() = default;
  Matrix(Index height, Index width) : rows(height), columns(width), values(height * width) {}

  double& operator()(Index row, Index column) { return values[row + column * rows]; }
  const double& operator()(Index row, Index column) const { return values[row + column * rows]; }

  Index rows = 0;
  Index columns = 0;
  std::vector<double> values;
};

enum class Transposed : bool { no, yes };

/// Vectors that start `pitch` values apart.
template <class Value>
struct Vectors {
  Value* first;
  Index pitch;
};

/// results = matrix x vectors, for `count` vectors.
void multiply(const Matrix& matrix, Transposed transposed, Vectors<const double> vectors,
              Index count, Vectors<double> results);

/// sum += a b^T
void add_outer_products(const Matrix& a, const Matrix& b, Matrix& sum);

/// A = U S V^T
struct SingularValues {
  Matrix u;
  std::vector<double> values;  ///< the largest first
  Matrix v_transposed;
};

/// Of a square matrix.
SingularValues singular_values(Matrix matrix);

/// V S^-1 and U^T. Their product would lose all accuracy at high orders, so they have to be applied
/// one after the other.
struct PseudoInverse {
  Matrix second;
  Matrix first;
};

/// Without the singular values under `least`.
PseudoInverse pseudo_inverse(const SingularValues& factors, double least);

/// While one exists, the products above run on the calling thread. A BLAS on OpenMP does so by
/// itself inside a parallel loop, but OpenBLAS on its own threads has to be told.
class SerialBlas {
 public:
  SerialBlas();
  ~SerialBlas();
  SerialBlas(const SerialBlas&) = delete;
  SerialBlas& operator=(const SerialBlas&) = delete;

 private:
  int threads_before_ = 1;
};

}  // namespace ridgepoint::fmm
