#include "exercises/derivative/task.hpp"

namespace ridgepoint::exercise {

void differentiate(const Matrix& matrix, Pencils<const double> values, Pencils<double> slopes,
                   Index count) {
  const int n = matrix.n;
  for (Index lane = 0; lane < lanes; ++lane) {
    for (Index pencil = 0; pencil < count; ++pencil) {
      for (int i = 0; i < n; ++i) {
        double sum = 0;
        for (int j = 0; j < n; ++j) sum += matrix.entries[i * n + j] * values.node(pencil, j)[lane];
        slopes.node(pencil, i)[lane] = sum;
      }
    }
  }
}

}  // namespace ridgepoint::exercise
