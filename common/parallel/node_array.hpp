// An array that all ranks read, of which each node holds one copy.
#pragma once

#include <functional>
#include <span>

#include "common/parallel/comm.hpp"
#include "common/parallel/views.hpp"

namespace ridgepoint {

/// Making and destroying one are collective.
class NodeArray {
 public:
  /// The ranks of a node share the work: each calls `fill(row, values)` for some rows, from all of
  /// its threads.
  NodeArray(const Comm& comm, Index rows, Index width,
            const std::function<void(Index row, std::span<double> values)>& fill);
  ~NodeArray();
  NodeArray(const NodeArray&) = delete;
  NodeArray& operator=(const NodeArray&) = delete;

  [[nodiscard]] const double* data() const { return data_; }

 private:
  double* share(const Comm& node, Index count);

  HostView<double> own_;  ///< for a rank that is alone on its node, which can have huge pages
  MPI_Win window_ = MPI_WIN_NULL;
  double* data_ = nullptr;
};

}  // namespace ridgepoint
