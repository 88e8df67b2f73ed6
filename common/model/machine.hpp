// The roofs in a machine file, and the bound that they put on a kernel.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/model/kernel.hpp"

namespace ridgepoint::model {

inline constexpr const char* machine_kind = "ridgepoint machine";
inline constexpr int machine_format = 1;

/// A node's rate, by the number of workers: threads of any rank.
using Roof = std::map<int, double>;

struct Machine {
  struct Level {
    std::string name;
    double bytes = 0;  ///< of one such cache; 0 for memory
    int cores = 1;     ///< that share it
    Roof bandwidth;    ///< B/s of the best access pattern, with lines fetched to be overwritten
  };

  struct Arithmetic {
    Roof fused;  ///< flop/s of multiply-adds alone
    Roof best;   ///< of any mix
  };

  std::string name;
  std::string source;     ///< "measured" or "literature"
  bool was_busy = false;  ///< the node, while it was measured
  int cores = 1;
  Arithmetic in_single;
  Arithmetic in_double;
  std::vector<Level> levels;  ///< from L1 to memory
};

/// `file` names the text in messages.
Machine parse_machine(const std::string& text, const std::string& file);

struct Bound {
  double seconds = 0;
  std::string limit;  ///< "arithmetic", or the name of a level
};

/// The least time for one node's `work`. A level has to deliver the share of the traffic that the
/// caches inside it could not hold even if they kept a fixed part of the working set.
Bound bound(const Machine& machine, const Kernel& kernel, const Work& work, double working_set,
            int workers);

}  // namespace ridgepoint::model
