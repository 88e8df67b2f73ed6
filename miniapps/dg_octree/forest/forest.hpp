// p4est's distributed forest of octrees, behind the few operations that the solver needs.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "miniapps/dg_octree/forest/mesh.hpp"
#include "miniapps/dg_octree/forest/trees.hpp"

struct p8est;

namespace ridgepoint::dg {

/// All that changes it is collective. Predicates must not throw.
class Forest {
 public:
  using Predicate = std::function<bool(const Octant&)>;

  /// Uniformly refined.
  Forest(Comm comm, Trees trees, int level);

  /// From each rank's share of the elements of a forest that was saved.
  Forest(Comm comm, Trees trees, std::span<const Octant> elements);

  [[nodiscard]] Index total() const;
  [[nodiscard]] std::vector<Octant> elements() const;

  /// By one level.
  void refine(Predicate wanted);

  /// Merges the families whose eight members all agree.
  void coarsen(Predicate agrees);

  void balance(bool full);

  /// Evens out the elements' `weights`, and keeps families whole, so that coarsening does not
  /// depend on the ranks. The rows of `values`, one for each element, go along.
  void partition(std::span<const int> weights, std::vector<double>& values, Index width);
  void partition();

  /// Needs a balanced forest. Collective.
  [[nodiscard]] Mesh mesh() const;

  /// p4est's own, which does not depend on the partition. Collective.
  [[nodiscard]] std::uint64_t checksum() const;

 private:
  Comm comm_;
  Trees trees_;
  std::unique_ptr<p8est, void (*)(p8est*)> forest_;
};

}  // namespace ridgepoint::dg
