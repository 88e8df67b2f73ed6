// Esirkepov's current deposit with linear shapes: what your file has to define.
#pragma once

#include <span>

#include "common/parallel/threads.hpp"
#include "miniapps/pic_deposit/kernels/data.hpp"

namespace ridgepoint::exercise {

/// Eight numbers in one cache line: `offset` in its cell (3, each from 0 to 1), `momentum` (3),
/// `charge`, and one that you do not need.
using Particle = pic::Particle<double>;

/// A node of the grid is so many numbers: the flow to the next node along x, y and z, and a spare.
inline constexpr Index node_width = pic::source_width;

struct Deposit {
  /// Mostly in the order of their cells, but you may not rely on that.
  std::span<const Particle> particles;
  const std::uint32_t* cells;     ///< for each, the node at the low corner of its cell
  std::array<double, 3> courant;  ///< c dt in cells, below 1: no particle goes further

  double* flows;  ///< [node][node_width], to be added to. It has room round every cell
  Index nodes;
  Index3 strides;  ///< nodes from one to the next along x, y and z
};

/// Adds the flows of every particle's move. It is called on one thread, and brings in the others
/// itself: see thread_count() and parallel_tasks() in common/parallel/threads.hpp.
void deposit(const Deposit& task);

}  // namespace ridgepoint::exercise
