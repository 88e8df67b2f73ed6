// Brings the multipoles of all cells to the ranks that own cells, and applies cell_sum.hpp there.
// The number of cells depends on the brick's shape, and does not grow with the particles or ranks.
#pragma once

#include <vector>

#include "miniapps/pvfmm_vlist/solver/operators.hpp"
#include "miniapps/pvfmm_vlist/solver/passes.hpp"

namespace ridgepoint::fmm {

class FarImages {
 public:
  /// All three must outlive it. Collective.
  FarImages(const Domain& domain, const State& state, Operators& operators);

  /// After the upward pass: adds to the check values of this rank's cells. Collective.
  void add() const;

 private:
  struct Cell {
    NodeId node;
    Index place;  ///< among all cells
  };

  const State& state_;
  Index all_cells_;
  std::vector<Cell> own_;
  Comm owners_;
  CellSum* sum_ = nullptr;
};

}  // namespace ridgepoint::fmm
