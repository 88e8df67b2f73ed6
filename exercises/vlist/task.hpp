// The V-list's products in Fourier space: what your file has to define.
//
// Boxes come in groups of eight siblings; box n is at corner (n % 2, n / 2 % 2, n / 4) of its
// parent. A spectrum is cut into *layers* of `lanes` frequencies. A *line* is one layer of one
// spectrum: `lanes` real parts and then `lanes` imaginary parts, aligned to a vector.
#pragma once

#include <cstdint>
#include <span>

#include "common/simd/width.hpp"
#include "miniapps/pvfmm_vlist/kernels/product.hpp"

namespace ridgepoint::exercise {

inline constexpr Index lanes = simd::native_lanes<double>;
inline constexpr Index line = 2 * lanes;

/// A source group that acts on a target group, with `source` and `table` in numbers.
using Link = fmm::Term;

/// Which entry of the table takes source box `s` of a link to target box `t`, in lines from the
/// link's own. It depends only on the offset between the two boxes.
constexpr Index entry_of(int t, int s) {
  const auto place = [](int n) { return n % 2 + 7 * (n / 2 % 2) + 49 * (n / 4); };
  return place(t) - place(s);
}

struct Products {
  Index groups;  ///< of targets
  Index first_layer;
  Index end_layer;

  const std::uint32_t* first_link;
  const Link* all_links;
  const double* table;
  const double* sources;
  double* targets;
  Index group_pitch;
  std::span<const std::uint32_t> source_groups;  ///< each `source` that the links have, once

  /// Up to 26.
  [[nodiscard]] std::span<const Link> links(Index group) const {
    return {all_links + first_link[group], all_links + first_link[group + 1]};
  }

  // The addresses of lines. A group's eight lines of one layer follow each other.
  [[nodiscard]] const double* entry(const Link& link, Index layer, int t, int s) const {
    return table + link.table + (layer * fmm::table_offsets + entry_of(t, s)) * line;
  }
  [[nodiscard]] const double* source(const Link& link, Index layer, int s) const {
    return sources + link.source + (layer * 8 + s) * line;
  }
  [[nodiscard]] double* target(Index group, Index layer, int t) const {
    return targets + group * group_pitch + (layer * 8 + t) * line;
  }
};

/// In the layers from `first_layer` up to `end_layer`, sets each target to the sum of entry x
/// source over its group's links and their eight boxes. Other threads may be in here too, with
/// other layers.
void multiply(const Products& products);

}  // namespace ridgepoint::exercise
