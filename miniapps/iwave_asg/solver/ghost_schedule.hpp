// Whole steps in one sweep over the subdomain, with ghost zones (kernels/ghost_zone.hpp) in place
// of a rim.
//
// The sweep takes the planes in two halves. Each half's faces are packed while they are in the
// cache, and travel while the other half is swept. Ranks march through z in alternate directions,
// so two ranks reach the face between them at the same end of the step:
//
//     z ^   second half   |   second half      sweeps upward
//       |    first half   |    first half
//       |   --------------+--------------
//       |    first half   |    first half      sweeps downward
//       |   second half   |   second half
#pragma once

#include "miniapps/iwave_asg/solver/schedule.hpp"

namespace ridgepoint::iwave {

/// One rank's part of the exchange with one neighbour.
struct GhostFace {
  int neighbour;
  int axis;
  Box edge;       ///< its own points that the neighbour needs
  Box zone;       ///< the neighbour's points that it gets
  Index trigger;  ///< the first index on that axis at which the sweep needs them
};

/// The faces of the two halves.
std::array<std::vector<GhostFace>, 2> ghost_faces(const Decomposition& decomposition, int rank,
                                                  Index radius, Index lanes);

/// For a decomposition for which ghost_zones_fit(). Defined for float and double. Collective.
template <class Real>
class GhostSchedule {
 public:
  GhostSchedule(const Comm& comm, const Decomposition& decomposition, Physics<Real> physics,
                const Tiles& tiles);
  ~GhostSchedule();
  GhostSchedule(const GhostSchedule&) = delete;
  GhostSchedule& operator=(const GhostSchedule&) = delete;

  /// Call it before the first step, and whenever anything but a step has changed the fields.
  void refill();

  /// The messages for the next step are on their way when it returns.
  void step();

 private:
  void sweep(Index begin, Index end);
  void update_ghosts_of(const Box& block, bool after_block) const;
  void pack(const Box& block) const;
  void send(int half);
  void receive(int half);

  Comm comm_;
  Decomposition decomposition_;
  Physics<Real> physics_;
  Tiles tiles_;
  Box whole_;
  bool downward_;
  std::array<std::vector<GhostFace>, 2> faces_;
  std::array<Exchange, 2> exchanges_;
  std::thread::id mpi_thread_ = std::this_thread::get_id();
};

}  // namespace ridgepoint::iwave
