// Ping-pong between the first rank and the last, which lie on different nodes if any do.
#pragma once

#include "common/parallel/comm.hpp"

namespace ridgepoint::probe {

struct MessageRates {
  double latency = 0;    ///< s, one way, for 8 bytes
  double bandwidth = 0;  ///< B/s, for 4 MiB
};

/// Needs two ranks or more. Collective.
MessageRates measure_messages(const Comm& comm, double seconds);

}  // namespace ridgepoint::probe
