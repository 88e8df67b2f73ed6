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
      : comm(std::move(ranks)), config(deck), variant(kernels), partition(comm.together([&] {
          return make_partition(config, variant.tiled, this_hardware(comm.size()), comm.rank());
        })) {}
};

}  // namespace ridgepoint::pic
