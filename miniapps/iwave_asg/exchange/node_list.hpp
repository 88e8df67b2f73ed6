// Scattered nodes of a subdomain, kept so that those inside a block can be found quickly.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint::iwave {

class NodeList {
 public:
  NodeList() = default;

  /// `offsets` are those of the nodes in `subdomain`, in rising order. They may repeat.
  NodeList(const Box& subdomain, const std::vector<Index>& offsets) {
    for (Index n = 0; n < std::ssize(offsets); ++n) {
      const Index3 at = box_of(subdomain.extents()).point(offsets[n]);
      if (rows_.empty() || rows_.back().key != std::pair(at[2], at[1]))
        rows_.push_back({{at[2], at[1]}, n, n});
      ++rows_.back().end;
      columns_.push_back(at[0]);
    }
  }

  [[nodiscard]] Index size() const { return std::ssize(columns_); }

  /// Calls `visit(n, node)`, in order, for each entry n that lies in `block`. Both count from
  /// the subdomain's corner.
  template <class Visit>
  void for_each_in(const Box& block, Visit visit) const {
    if (rows_.empty()) return;
    const Box planes = block.clipped(2, rows_.front().key.first, rows_.back().key.first + 1);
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

 private:
  struct Row {
    std::pair<Index, Index> key;  ///< (k, j)
    Index begin;
    Index end;
  };

  std::vector<Row> rows_;
  std::vector<Index> columns_;
};

}  // namespace ridgepoint::iwave
