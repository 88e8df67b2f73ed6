// A plain sweep waits for memory. Here all the steps go through one narrow strip of the grid
// together, each a row behind the one before, so only the first reads from memory.
#include <algorithm>

#include "common/simd/pack.hpp"
#include "exercises/jacobi/task.hpp"

namespace ridgepoint::exercise {
namespace {

using Pack = simd::Pack<double>;

/// The layer condition for 16 steps: 2 grids x 18 rows x 1024 points x 8 B is 288 KiB.
constexpr Index strip = 1024;

void relax_row(Grid from, Grid to, Index j, Index begin, Index end) {
  const double* const below = from.row(j - 1);
  const double* const here = from.row(j);
  const double* const above = from.row(j + 1);
  double* const next = to.row(j);
  Index i = begin;
  for (; i + Pack::lanes <= end; i += Pack::lanes) {
    const Pack sides = Pack::load(here + i - 1) + Pack::load(here + i + 1);
    ((sides + (Pack::load(below + i) + Pack::load(above + i))) * Pack(0.25)).store(next + i);
  }
  for (; i < end; ++i) next[i] = ((here[i - 1] + here[i + 1]) + (below[i] + above[i])) * 0.25;
}

}  // namespace

void relax(Grid a, Grid b, Index nx, Index ny, int steps) {
  // A step may not overtake the one before on any side. So it also lags in x: by a whole pack,
  // which keeps its rows aligned.
  for (Index left = 0; left < nx + steps * Pack::lanes; left += strip) {
    for (Index front = 0; front < ny + steps - 1; ++front) {
      for (int step = 0; step < steps; ++step) {
        const Index j = front - step;
        if (j < 0 || j >= ny) continue;
        const Index begin = left - step * Pack::lanes;
        relax_row(step % 2 == 0 ? a : b, step % 2 == 0 ? b : a, j, std::max<Index>(begin, 0),
                  std::min(begin + strip, nx));
      }
    }
  }
}

}  // namespace ridgepoint::exercise
