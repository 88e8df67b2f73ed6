#include "miniapps/pvfmm_vlist/operators/matrix.hpp"

#include "common/base/error.hpp"

// The Fortran interface is the one that every BLAS has. It takes the lengths of strings last.
extern "C" {
void dgemm_(const char*, const char*, const int*, const int*, const int*, const double*,
            const double*, const int*, const double*, const int*, const double*, double*,
            const int*, std::size_t, std::size_t);
void dgesdd_(const char*, const int*, const int*, double*, const int*, double*, double*, const int*,
             double*, const int*, double*, const int*, int*, int*, std::size_t);
[[gnu::weak]] int openblas_get_parallel();
[[gnu::weak]] int openblas_get_num_threads();
[[gnu::weak]] void openblas_set_num_threads(int);
}

namespace ridgepoint::fmm {
namespace {

/// c = a b + kept c, where `forms` says which of a and b are transposed, and c is m x n.
void gemm(const char* forms, int m, int n, int k, Vectors<const double> a, Vectors<const double> b,
          double kept, Vectors<double> c) {
  if (m == 0 || n == 0) return;
  const double one = 1;
  const auto pitch = [](Index values) { return static_cast<int>(std::max<Index>(values, 1)); };
  const std::array pitches{pitch(a.pitch), pitch(b.pitch), pitch(c.pitch)};
  dgemm_(forms, forms + 1, &m, &n, &k, &one, a.first, &pitches[0], b.first, &pitches[1], &kept,
         c.first, &pitches[2], 1, 1);
}

Vectors<const double> columns_of(const Matrix& matrix) {
  return {matrix.values.data(), matrix.rows};
}

}  // namespace

SerialBlas::SerialBlas() {
  constexpr int own_threads = 1;
  if (openblas_get_parallel == nullptr || openblas_get_parallel() != own_threads) return;
  threads_before_ = openblas_get_num_threads();
  openblas_set_num_threads(1);
}

SerialBlas::~SerialBlas() {
  if (threads_before_ > 1) openblas_set_num_threads(threads_before_);
}

void multiply(const Matrix& matrix, Transposed transposed, Vectors<const double> vectors,
              Index count, Vectors<double> results) {
  const bool turned = transposed == Transposed::yes;
  gemm(turned ? "TN" : "NN", turned ? matrix.columns : matrix.rows, count,
       turned ? matrix.rows : matrix.columns, columns_of(matrix), vectors, 0, results);
}

void add_outer_products(const Matrix& a, const Matrix& b, Matrix& sum) {
  gemm("NT", a.rows, b.rows, a.columns, columns_of(a), columns_of(b), 1,
       {sum.values.data(), sum.rows});
}

SingularValues singular_values(Matrix matrix) {
  const int n = static_cast<int>(matrix.rows);
  SingularValues factors{Matrix(n, n), std::vector<double>(n), Matrix(n, n)};
  const int work_size = 5 * n * n + 200 * n;
  std::vector<double> work(work_size);
  std::vector<int> integer_work(8 * matrix.rows);
  int status = 0;
  dgesdd_("A", &n, &n, matrix.values.data(), &n, factors.values.data(), factors.u.values.data(), &n,
          factors.v_transposed.values.data(), &n, work.data(), &work_size, integer_work.data(),
          &status, 1);
  if (status != 0) throw failure("LAPACK's dgesdd failed with status {}", status);
  return factors;
}

PseudoInverse pseudo_inverse(const SingularValues& factors, double least) {
  const Index n = factors.u.rows;
  const Index rank = std::ranges::count_if(factors.values, [&](double s) { return s > least; });
  PseudoInverse inverse{Matrix(n, rank), Matrix(rank, n)};
  for (Index k = 0; k < rank; ++k) {
    for (Index i = 0; i < n; ++i) {
      inverse.second(i, k) = factors.v_transposed(k, i) / factors.values[k];
      inverse.first(k, i) = factors.u(i, k);
    }
  }
  return inverse;
}

}  // namespace ridgepoint::fmm
