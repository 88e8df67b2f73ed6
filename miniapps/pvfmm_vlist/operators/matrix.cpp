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
[[gnu::weak]] void openblas_set_num_threads(int);
}

namespace ridgepoint::fmm {
namespace {

/// A BLAS on OpenMP keeps to one thread inside a parallel loop. OpenBLAS on its own threads has to
/// be told.
void keep_blas_on_one_thread() {
  constexpr int own_threads = 1;
  if (openblas_get_parallel != nullptr && openblas_get_parallel() == own_threads)
    openblas_set_num_threads(1);
}

}  // namespace

void multiply(const Matrix& matrix, Transposed transposed, const double* vectors, Index count,
              double* results) {
  const int n = static_cast<int>(matrix.size);
  const int columns = static_cast<int>(count);
  const double one = 1;
  const double zero = 0;
  dgemm_(transposed == Transposed::yes ? "T" : "N", "N", &n, &columns, &n, &one,
         matrix.values.data(), &n, vectors, &n, &zero, results, &n, 1, 1);
}

PseudoInverse pseudo_inverse(Matrix matrix, double cut) {
  keep_blas_on_one_thread();
  const int n = static_cast<int>(matrix.size);
  Matrix u(n);
  Matrix v_transposed(n);
  std::vector<double> singular(n);
  const int work_size = 5 * n * n + 200 * n;
  std::vector<double> work(work_size);
  std::vector<int> integer_work(8 * matrix.size);
  int status = 0;
  dgesdd_("A", &n, &n, matrix.values.data(), &n, singular.data(), u.values.data(), &n,
          v_transposed.values.data(), &n, work.data(), &work_size, integer_work.data(), &status, 1);
  if (status != 0) throw failure("LAPACK's dgesdd failed with status {}", status);

  const double least = cut * singular[0];
  PseudoInverse inverse{Matrix(n), Matrix(n)};
  for (Index k = 0; k < n && singular[k] > least; ++k) {
    for (Index i = 0; i < n; ++i) {
      inverse.second(i, k) = v_transposed(k, i) / singular[k];
      inverse.first(k, i) = u(i, k);
    }
  }
  return inverse;
}

}  // namespace ridgepoint::fmm
