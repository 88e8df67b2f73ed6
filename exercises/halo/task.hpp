// One rank's half step of the seismic solver, with its messages: what your file has to define.
#pragma once

#include <array>
#include <span>

#include "common/parallel/grid_span.hpp"

namespace ridgepoint::exercise {

/// One of the six faces of a rank's box.
struct Face {
  int axis;
  bool high;
};

inline constexpr std::array<Face, 6> all_faces{
    {{0, false}, {0, true}, {1, false}, {1, true}, {2, false}, {2, true}}};

/// Arrays are indexed from the rank's first point, with halos `depth` deep on every side.
class Rank {
 public:
  /// Velocity is updated from pressure, and then pressure from velocity.
  bool updates_velocity = true;
  Box own;
  Index depth = 0;
  Index lanes = 0;  ///< see update()
  GridSpan<float> pressure;
  std::array<GridSpan<float>, 3> velocity;

  /// The halo at a face without one is not yours to fill.
  [[nodiscard]] virtual bool has_neighbour(Face face) const = 0;

  // As MPI_Isend and MPI_Irecv: they return at once, and the data are not yours to touch until
  // wait() has returned. Messages across one face arrive in the order in which they were sent.
  virtual void send(Face face, std::span<const float> data) = 0;
  virtual void receive(Face face, std::span<float> data) = 0;

  /// Completes all the messages that this rank has begun.
  virtual void wait() = 0;

  /// Does the half step on a box, which may be empty. The update of a point reads up to `depth`
  /// points along each axis. In x a box has to start on a multiple of `lanes`, and end on one or
  /// where `own` does.
  virtual void update(const Box& box) = 0;

 protected:
  ~Rank() = default;
};

/// Fills the halos that the half step reads, and updates every point of `rank.own` exactly once.
void half_step(Rank& rank);

}  // namespace ridgepoint::exercise
