// The U-lists on the host's threads.
#pragma once

#include <map>
#include <vector>

#include "miniapps/pvfmm_vlist/solver/passes.hpp"

namespace ridgepoint::fmm {

/// With a mutual sum, the earlier of two leaves on the Morton curve does the work for both. A
/// thread takes a *run* of leaves. What they give to leaves beyond the run waits in its outbox,
/// so no two threads write to one place, and the order of all sums is fixed.
class NearField {
 public:
  /// The domain and the state must outlive it.
  NearField(const Domain& domain, const State& state, const Method& method, const Variant& variant);

  /// For so many of the rank's own leaves.
  void sum(Index first, Index count);

 private:
  struct alignas(64) Run {
    std::map<NodeId, std::vector<double>> outbox;
    std::vector<Sources> one_way;
    std::vector<Sources> partners;
    double flops = 0;
  };

  [[nodiscard]] double* fields(NodeId leaf) const;
  [[nodiscard]] Sources sources(const Neighbour& leaf) const;
  void sum_leaf(NodeId leaf, NodeId last_of_run, Run& run) const;

  const Domain& domain_;
  const State& state_;
  Quantity quantity_;
  bool may_round_;
  DirectSum sum_;
  MutualSum mutual_sum_;  ///< null if it cannot be used
};

}  // namespace ridgepoint::fmm
