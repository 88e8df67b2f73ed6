// The interactions of the FMM but for the V-list, on one rank's boxes. None communicates.
#pragma once

#include <vector>

#include "common/parallel/buffer.hpp"
#include "miniapps/pvfmm_vlist/exchange/domain.hpp"
#include "miniapps/pvfmm_vlist/kernels/variant.hpp"
#include "miniapps/pvfmm_vlist/operators/translations.hpp"

namespace ridgepoint::fmm {

/// What an evaluation works on, in the tree's order and units.
struct State {
  State(const Domain& domain, Quantity quantity, int order);

  Index expansion_size;
  Buffer<double> densities;   ///< [source][component]
  Buffer<double> fields;      ///< [target][component]
  Buffer<double> multipoles;  ///< [node][point][component]
  Buffer<double> locals;      ///< the same; check values until downward() has solved for them
  Buffer<double> constants;   ///< [node][component]: the uniform part of each local expansion
};

class Passes {
 public:
  /// The domain and the state must outlive it.
  Passes(const Domain& domain, const State& state, Quantity quantity, int order,
         const Variant& variant);

  /// Sources and children's multipoles to multipoles (S2M, M2M).
  void upward(const Stage& stage);

  /// For some of the rank's own leaves.
  void u_list(std::span<const NodeId> leaves);
  void x_list();

  /// Check values and the parent's local expansion to local expansions (L2L).
  void downward(const Stage& stage);

  /// Local expansions and the W-list to the targets (L2T, M2T).
  void to_targets();

 private:
  struct alignas(64) Scratch {
    std::vector<double> boxes;
    std::vector<double> products;
    std::vector<Translations::Move> moves;
    std::vector<Sources> sources;
    std::vector<Point> points;
    double flops = 0;
  };

  template <class Task>
  void in_parallel(const char* name, Index count, Task task);
  template <class Task>
  void in_chunks(const char* name, std::span<const NodeId> boxes, Task task);

  [[nodiscard]] double* multipole(NodeId id) const;
  [[nodiscard]] double* local(NodeId id) const;
  [[nodiscard]] double* constant(NodeId id) const;
  [[nodiscard]] double* fields(NodeId leaf) const;
  [[nodiscard]] Sources sources(NodeId leaf) const;
  [[nodiscard]] std::span<const Point> targets(NodeId leaf) const;

  void sum(Quantity quantity, std::span<const Point> at, std::span<const Sources> from, double* to,
           Scratch& scratch) const;
  void leaf_to_surface(NodeId leaf, const Octant& box, std::span<const Point> surface,
                       double* check_values, Scratch& scratch) const;
  void surface_to_leaf(const Octant& box, const Sources& surface, NodeId leaf,
                       Scratch& scratch) const;
  void translate(Direction direction, Scratch& scratch) const;
  void solve(Direction direction, Scratch& scratch) const;
  void near_leaf(NodeId leaf, std::span<const NodeId> run, Scratch& scratch) const;
  void restore_total(NodeId id, std::span<double> densities) const;
  void take_out_constant(NodeId id, std::span<double> check_values) const;

  const Domain& domain_;
  const State& state_;
  Quantity quantity_;
  DirectSum sum_;
  MutualSum mutual_sum_;  ///< null if it cannot be used
  Translations translations_;
  // About a box's centre: for a width of 1, and by level.
  std::vector<Point> unit_inner_;
  std::vector<Point> unit_outer_;
  std::vector<std::vector<Point>> inner_;
  std::vector<std::vector<Point>> outer_;
  std::vector<Scratch> scratch_;  ///< one for each thread
};

}  // namespace ridgepoint::fmm
