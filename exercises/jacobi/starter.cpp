#include <utility>

#include "exercises/jacobi/task.hpp"

namespace ridgepoint::exercise {

void relax(Grid a, Grid b, Index nx, Index ny, int steps) {
  for (int step = 0; step < steps; ++step) {
    for (Index j = 0; j < ny; ++j) {
      const double* const below = a.row(j - 1);
      const double* const here = a.row(j);
      const double* const above = a.row(j + 1);
      double* const next = b.row(j);
      for (Index i = 0; i < nx; ++i)
        next[i] = ((here[i - 1] + here[i + 1]) + (below[i] + above[i])) * 0.25;
    }
    std::swap(a, b);
  }
}

}  // namespace ridgepoint::exercise
