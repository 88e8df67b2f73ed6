// A batch's links, arranged for a kernel that works on several target groups at once.
#pragma once

#include <numeric>
#include <vector>

#include "miniapps/pvfmm_vlist/kernels/product.hpp"

namespace ridgepoint::fmm {

/// Target groups that have links are taken in *sets* of `size`, which share the table's entry for
/// each direction. Source groups are numbered from 1, and 0 stands for a group of zeros.
template <int size>
struct LinkSets {
  struct Link {
    std::uint32_t direction;
    std::array<std::uint32_t, size> sources;
  };

  /// The numbers in a Link are multiplied by these pitches, which spares the kernel that work.
  LinkSets(const SpectrumLayout& layout, const Batch& batch, std::uint32_t direction_pitch,
           std::uint32_t source_pitch) {
    const std::vector<ByDirection> all = number_sources(layout, batch);
    for (Index group = 0; group < batch.groups(); ++group) {
      if (all[group] != ByDirection{}) targets.push_back(group);
    }
    // Groups that lack the same directions go together, so that few zeros are multiplied.
    std::ranges::stable_sort(targets, {}, [&](Index group) {
      return std::accumulate(all[group].begin(), all[group].end(), 0U,
                             [](unsigned bits, auto source) { return 2 * bits + (source != 0); });
    });
    for (Index first = 0; first < std::ssize(targets); first += size) {
      for (std::uint32_t direction = 0; direction < 27; ++direction) {
        Link link{direction * direction_pitch, {}};
        for (Index n = first; n < std::min(first + size, std::ssize(targets)); ++n)
          link.sources[n - first] = all[targets[n]][direction] * source_pitch;
        if (std::ranges::max(link.sources) > 0) links.push_back(link);
      }
      first_link.push_back(links.size());
    }
  }

  [[nodiscard]] Index sets() const { return std::ssize(first_link) - 1; }

  std::vector<std::uint32_t> sources;  ///< where each lies in a layer, from number 1 on
  std::vector<Index> targets;          ///< set after set
  std::vector<Link> links;
  std::vector<std::size_t> first_link{0};  ///< of each set

 private:
  using ByDirection = std::array<std::uint32_t, 27>;

  std::vector<ByDirection> number_sources(const SpectrumLayout& layout, const Batch& batch) {
    std::array<int, table_offsets> directions{};
    for (int direction = 0; direction < 27; ++direction)
      directions[table_offset(direction, 0, 0)] = direction;
    const auto group_pitch = static_cast<std::uint32_t>(layout.group_pitch());
    const auto offset_pitch = static_cast<std::uint32_t>(layout.offset_pitch());
    std::vector<std::uint32_t> numbers(std::ranges::max(batch.sources) / group_pitch + 1);
    std::vector<ByDirection> all(batch.groups());
    for (Index group = 0; group < batch.groups(); ++group) {
      for (auto n = batch.first_link[group]; n < batch.first_link[group + 1]; ++n) {
        const Term& link = batch.links[n];
        std::uint32_t& number = numbers[link.source / group_pitch];
        if (number == 0) {
          sources.push_back(link.source);
          number = sources.size();
        }
        all[group][directions[link.table / offset_pitch]] = number;
      }
    }
    return all;
  }
};

}  // namespace ridgepoint::fmm
