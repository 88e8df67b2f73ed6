// What every part of a run needs to know.
#pragma once

#include "common/parallel/comm.hpp"
#include "common/parallel/threads.hpp"
#include "common/parallel/topology.hpp"
#include "miniapps/pic_deposit/kernels/variant.hpp"
#include "miniapps/pic_deposit/setup/partition.hpp"

namespace ridgepoint::pic {

inline Hardware this_hardware(int ranks) { return {ranks, thread_count(), l2_per_core()}; }

struct Problem {
  Comm comm;
  const Config& config;
  const Variant& variant;
  Partition partition;

  /// Collective.
  Problem(Comm ranks, const Config& deck, const Variant& kernels)
      : comm(std::move(ranks)), config(deck), variant(kernels) {
    const Hardware hardware{comm.size(), comm.max(thread_count()), comm.min(l2_per_core())};
    partition =
        comm.together([&] { return make_partition(config, variant, hardware, comm.rank()); });
  }

  /// Whether ranks lend tiles to each other.
  [[nodiscard]] bool is_balanced() const {
    return config.balance && variant.tiled && comm.size() > 1;
  }

  /// The cells of the box whose values this rank needs from files. Margins take the nearest.
  [[nodiscard]] Box cells_in_files() const {
    Box cells = partition.own.relative_to(config.ring().margin);
    for (int axis = 0; axis < 3; ++axis) {
      cells.lo[axis] = std::clamp<Index>(cells.lo[axis], 0, config.cells[axis] - 1);
      cells.hi[axis] = std::clamp<Index>(cells.hi[axis], 1, config.cells[axis]);
    }
    return cells;
  }
};

}  // namespace ridgepoint::pic
