// Brings small patches of a field to the ranks that read them.
//
// A receiver's stencil can straddle subdomains. Partial sums from each would round differently
// for each decomposition, so the raw values travel instead, and one rank adds them in one order.
// Values are first *captured*, block by block in the middle of a sweep, and delivered after it.
#pragma once

#include <span>
#include <vector>

#include "common/parallel/decomposition.hpp"
#include "common/parallel/route.hpp"
#include "miniapps/iwave_asg/exchange/node_list.hpp"
#include "miniapps/iwave_asg/kernels/reading.hpp"

namespace ridgepoint::iwave {

struct Patch {
  Box box;  ///< in the padded grid
  int reader;
};

template <class Real>
class NodeGather {
 public:
  /// `patches` must include all that this rank reads, and all that touch its subdomain. Up to
  /// `slots` captures can be held at once. Not collective.
  NodeGather(const Comm& comm, const Decomposition& decomposition, std::span<const Patch> patches,
             Index slots, bool on_device);

  /// May run on several threads, for different blocks.
  void capture(Index slot, const Reading<Real>& field, const Box& block);

  /// Exchanges one capture with the neighbours, and returns the values that this rank reads.
  std::span<const Real> deliver(Index slot);

  /// Where a node lies among those values. The nodes of a patch's row are adjacent.
  [[nodiscard]] Index place(const Index3& node) const;

 private:
  Box grid_;
  NodeList captured_nodes_;
  DeviceView<Real> captures_;
  std::vector<Index> read_nodes_;  ///< sorted offsets in the grid
  Mirrored<Real> values_;
  std::unique_ptr<Route> route_;            ///< from places in a capture to places among the values
  std::optional<Transfer<Real>> transfer_;  ///< if there is anything to carry
};

}  // namespace ridgepoint::iwave
