// Scattered nodes of a subdomain, kept so that those inside a block can be found quickly.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "common/parallel/views.hpp"

namespace ridgepoint::iwave {

class NodeList {
 public:
  NodeList() = default;

  /// `offsets` are those of the nodes in `subdomain`, in rising order. `on_device` says
  /// whether the variant runs on the device.
  NodeList(const Box& subdomain, const std::vector<Index>& offsets, bool on_device)
      : own_(box_of(subdomain.extents())) {
    if (on_device) offsets_ = copy_to_device("nodes", offsets);
    for (Index n = 0; n < std::ssize(offsets); ++n) {
      const Index3 at = own_.point(offsets[n]);
      if (rows_.empty() || rows_.back().key != std::pair(at[2], at[1]))
        rows_.push_back({{at[2], at[1]}, n, n});
      ++rows_.back().end;
      columns_.push_back(at[0]);
    }
  }

  [[nodiscard]] Index size() const { return std::ssize(columns_); }

  /// Calls `visit(n, node)` for each entry n that lies in `block`. Both count from the subdomain's
  /// corner. It is a kernel of the device, or else a loop on the calling thread, which has the
  /// block in its cache.
  template <class Visit>
  void for_each_in(const Box& block, const Visit& visit) const {
    if (rows_.empty()) return;
    const Box planes = block.clipped(2, rows_.front().key.first, rows_.back().key.first + 1);
    if (offsets_.size() > 0 && !planes.empty()) {
      Kokkos::parallel_for("nodes", DeviceRange(0, size()),
                           Kernel<Visit>{offsets_, own_, block, visit});
      Kokkos::fence();
      return;
    }
    for (Index k = planes.lo[2]; k < planes.hi[2]; ++k) {
      auto row = std::ranges::lower_bound(rows_, std::pair(k, block.lo[1]), {}, &Row::key);
      for (; row != rows_.end() && row->key < std::pair(k, block.hi[1]); ++row) {
        for (Index n = row->begin; n < row->end; ++n) {
          const Index i = columns_[n];
          if (block.lo[0] <= i && i < block.hi[0]) visit(n, Index3{i, row->key.second, k});
        }
      }
    }
  }

  template <class Visit>
  struct Kernel {
    DeviceView<Index> offsets;
    Box own, block;
    Visit visit;

    KOKKOS_FUNCTION void operator()(Index n) const {
      if (const Index3 at = own.point(offsets(n)); block.contains(at)) visit(n, at);
    }
  };

 private:
  struct Row {
    std::pair<Index, Index> key;  ///< (k, j)
    Index begin;
    Index end;
  };

  Box own_;
  DeviceView<Index> offsets_;  ///< empty for a variant that runs on the host
  std::vector<Row> rows_;
  std::vector<Index> columns_;
};

}  // namespace ridgepoint::iwave
