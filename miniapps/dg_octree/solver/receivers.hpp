// Recording at points. Elements move between ranks, so each receiver's trace has a home of its own.
#pragma once

#include <vector>

#include "miniapps/dg_octree/solver/solver.hpp"

namespace ridgepoint::dg {

/// Collective.
void require_room_for_traces(const Problem& problem, Index steps);

class Receivers {
 public:
  Receivers(const Problem& problem, Index samples);

  /// After each change of the mesh.
  void attach(const Mesh& mesh);

  void record(const Solver& solver, Index sample);

  /// Sends what has been recorded to its homes. Collective.
  void flush();

  /// This rank's rows of the table [receiver][sample][unknown], with the first `samples` of each.
  [[nodiscard]] std::span<const Index> rows() const { return rows_; }
  [[nodiscard]] std::vector<double> table(Index samples) const;
  void restore(std::span<const double> table);

 private:
  struct Reading {
    Index place;  ///< in the home's traces
    double value;
  };

  const Problem& problem_;
  Index width_;                 ///< of a row
  std::vector<Index> numbers_;  ///< of the receivers in this rank's elements
  DeviceView<Index> elements_;
  DeviceView<double> weights_;  ///< [receiver][node]
  Mirrored<double> readings_;   ///< [receiver][unknown]
  Messages<Reading> unsent_;
  std::vector<Index> rows_;
  std::vector<double> traces_;
};

}  // namespace ridgepoint::dg
