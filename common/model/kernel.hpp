// What a kernel says of itself, so that models can tell how fast it could be. It goes into the run
// record, where the `ridgepoint` tool reads it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/base/box.hpp"
#include "common/instrument/region.hpp"

namespace ridgepoint::model {

/// What one update of a loop does with one array.
struct Access {
  std::string array;
  std::vector<Index3> reads;  ///< offsets from the point that is updated
  bool written = false;       ///< at that point
  bool random = false;        ///< or, instead, anywhere in the array
  int item_bytes = 0;         ///< 0 for the kernel's `value_bytes`
};

/// A loop over a grid, with x innermost. Counts are for one update.
struct Loop {
  std::string name;
  std::vector<Access> arrays;
  double adds = 0;
  double multiplies = 0;
  double fused = 0;        ///< multiply-adds
  Index3 bundle{1, 1, 1};  ///< vectors along each axis that are updated together, sharing loads
  bool shuffled = false;   ///< neighbours in x come from shuffles, not from loads
  std::string symbol;      ///< a regular expression for the compiled function's demangled name

  [[nodiscard]] double flops() const { return adds + multiplies + 2 * fused; }
};

/// Reuse between loops or steps: a cache of at least `bytes` misses only so many values an update.
struct Reuse {
  double bytes = 0;
  double values_in = 0;
  double values_out = 0;
};

struct Timing {
  double seconds = 0;  ///< on the slowest rank
  Work work;           ///< of all ranks
  double updates = 0;  ///< 0 to derive them from the flops of the loops
  int threads = 0;     ///< of each rank; 0 for all
};

struct Kernel {
  std::string name;             ///< that of its regions
  std::string within = "step";  ///< the top-level region that they lie in
  int value_bytes = 8;
  bool vectorised = true;
  bool fused_only = false;  ///< it has no adds that could run beside its multiply-adds
  double working_set = 0;   ///< bytes on the first rank; 0 for the traffic of one call

  /// Shares of its traffic, under the names stream, stencil, gather, scatter and dense.
  std::map<std::string, double> idioms;
  int streams = 1;  ///< runs of consecutive addresses that advance together

  // Only for kernels that are loops over a grid.
  Index3 grid{};   ///< the first rank's
  Index3 block{};  ///< the part of it that is swept at once
  std::vector<Loop> loops;
  std::vector<Reuse> reuse;

  std::optional<Timing> timing;  ///< by default, that of its regions
};

/// Compulsory traffic for one update: each array is fetched, even if only to be overwritten, and
/// goes back if it has changed.
double traffic(const Loop& loop, int value_bytes);

/// Sets `idioms` and `streams` from the loops. Each row that a loop touches is a stream.
void derive_idioms(Kernel& kernel);

}  // namespace ridgepoint::model
