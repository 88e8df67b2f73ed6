// The order of a rank's sweeps and halo exchanges, for any equation on the staggered grid.
#pragma once

#include <thread>

#include "common/parallel/halo_exchange.hpp"
#include "miniapps/iwave_asg/kernels/equation.hpp"
#include "miniapps/iwave_asg/kernels/ghost_zone.hpp"

namespace ridgepoint::iwave {

/// An equation on one rank, with the functions that update it.
template <class Real>
struct Physics {
  Equation equation;
  int radius = 0;
  std::vector<GridSpan<Real>> arrays;  ///< one for each of its fields

  std::function<void(const Sweep&)> update;
  std::function<Work(const Sweep&)> work;

  /// As Sweep::finished, but with the stage as a Schedule counts it.
  std::function<void(Index stage, const Box& block)> finished;

  // For a GhostSchedule.
  std::vector<HaloField<Real>> kept_in_ghost_zones;
  std::function<void(const GhostZone<Real>&)> update_ghosts;
  std::function<void(int axis, const Box& edge, const GridSpan<Real>& message)> pack_edge;
};

/// Stages are half steps, counted from one that updates the velocity. Defined for float and double.
template <class Real>
class Schedule {
 public:
  /// With `overlap`, it sweeps the interior while the halos travel.
  Schedule(const Comm& comm, const Decomposition& decomposition, Physics<Real> physics,
           const Tiles& tiles, bool overlap);

  /// Takes the whole subdomain through so many stages. Collective.
  void run(Index first, Index count);

  // The parts of that, for a variant that puts them in its own order.
  void sweep(Index first, std::span<const Box> boxes);
  HaloExchange<Real>& halos(Index stage) { return halos_[stage % 2]; }

 private:
  void complete_stage(Index stage, const Box& done);
  void sweep_shell(Index stage, const Box& outer, const Box& inner);
  [[nodiscard]] Box interior(Index stages) const;

  Physics<Real> physics_;
  Tiles tiles_;
  bool overlap_;
  Index3 parts_;
  Index3 place_;  ///< of this rank among those
  Box whole_;
  std::array<HaloExchange<Real>, 2> halos_;
  std::thread::id mpi_thread_ = std::this_thread::get_id();
};

}  // namespace ridgepoint::iwave
