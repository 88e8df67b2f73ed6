// Advances one wavefield with one variant, and records its traces.
#pragma once

#include <thread>
#include <vector>

#include "common/parallel/halo_exchange.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"
#include "miniapps/iwave_asg/kernels/wavefield.hpp"
#include "miniapps/iwave_asg/solver/receivers.hpp"
#include "miniapps/iwave_asg/solver/sources.hpp"

namespace ridgepoint::iwave {

/// Defined for float and double. All but the accessors are collective.
template <class Real>
class Solver {
 public:
  /// The problem must outlive the solver.
  Solver(const Problem& problem, Wavefield<Real> initial, const Variant& variant,
         const Tiles& tiles);

  /// Takes as many steps as the variant does in one sweep, but none past `stop`.
  void advance(Index stop);

  /// Call it when the fields and the traces have been filled with those after `step`.
  void resume_after(Index step);

  [[nodiscard]] Index step() const { return step_; }
  [[nodiscard]] const Wavefield<Real>& wavefield() const { return wavefield_; }
  [[nodiscard]] const std::vector<Recorder<Real>>& recorders() const { return recorders_; }
  [[nodiscard]] std::vector<Recorder<Real>>& recorders() { return recorders_; }

 private:
  // Stages count from the first velocity half step after step_.
  void run_stages(Index first, Index count);
  void complete_stage(Index stage, const Box& done);
  void sweep(Index first, std::span<const Box> boxes);
  void sweep_shell(Index stage, const Box& outer, const Box& inner);
  void finish_block(Index stage, const Box& block);
  void mirror(Half half, const Box& block);
  void record();

  [[nodiscard]] Box interior_for(Index stages) const;
  HaloExchange<Real>& halos(Index stage) { return halos_[stage % 2]; }

  const Problem& problem_;
  Wavefield<Real> wavefield_;
  SweepFunction<Real> kernels_;
  StageFunction<Real> own_stage_;
  Index stages_;
  Tiles tiles_;
  Box whole_;
  bool on_device_;
  bool has_surface_;
  std::array<HaloExchange<Real>, 2> halos_;
  Sources<Real> sources_;
  std::vector<Recorder<Real>> recorders_;
  std::thread::id mpi_thread_ = std::this_thread::get_id();
  Index step_;  ///< negative before t = 0
};

}  // namespace ridgepoint::iwave
