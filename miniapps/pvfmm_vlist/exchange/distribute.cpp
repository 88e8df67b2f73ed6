#include "miniapps/pvfmm_vlist/exchange/distribute.hpp"

#include <numeric>

#include "common/parallel/sparse_exchange.hpp"
#include "miniapps/pvfmm_vlist/tree/costs.hpp"

namespace ridgepoint::fmm {
namespace {

/// A box in which the shares of some ranks begin.
struct Cut {
  Octant box;
  Index before;  ///< particles of all ranks before it
  Index count;
};

/// Where the share of every `stride` ranks begins among this rank's sorted particles, and where the
/// last ends. All ranks descend together into the boxes that have to be cut, until those are small.
std::vector<std::size_t> find_cuts(const Comm& comm, std::span<const Particle> particles,
                                   Index max_per_leaf, int stride) {
  const Index total = comm.sum(std::ssize(particles));
  const Index small = std::max(max_per_leaf, total / comm.size() / 16);
  std::vector<Index> ideal;
  for (int rank = 0; rank < comm.size(); rank += stride)
    ideal.push_back(part_begin(total, comm.size(), rank));

  std::vector<std::size_t> begins(ideal.size() + 1, particles.size());
  for (std::vector<Cut> cuts{{Octant(), 0, total}}; !cuts.empty();) {
    std::vector<Cut> children;
    std::vector<Index> counts;
    for (const auto& [box, before, count] : cuts) {
      const auto first = std::ranges::lower_bound(ideal, before) - ideal.begin();
      const auto last = std::ranges::lower_bound(ideal, before + count) - ideal.begin();
      const std::span<const Particle> own = inside(box, particles);
      std::fill(&begins[first], &begins[last], own.data() - particles.data());
      if (first == last || count <= small || box.level() == deepest_level) continue;
      for (int c = 0; c < 8; ++c) {
        children.push_back({box.child(c), before, 0});
        counts.push_back(std::ssize(inside(box.child(c), own)));
      }
    }
    comm.reduce_in_place(std::span(counts), MPI_SUM);
    for (std::size_t n = 0; n < children.size(); ++n) {
      children[n].count = counts[n];
      if (n % 8 > 0) children[n].before = children[n - 1].before + counts[n - 1];
    }
    cuts = std::move(children);
  }
  return begins;
}

void deal_to_groups(const Comm& comm, std::vector<Particle>& particles, Index max_per_leaf,
                    int group_size) {
  const std::vector<std::size_t> begins = find_cuts(comm, particles, max_per_leaf, group_size);
  MessageSpans<Particle> shares;
  for (int n = 0; n + 1 < std::ssize(begins); ++n) {
    if (begins[n] == begins[n + 1]) continue;
    shares[contact_in(comm, n, group_size)] =
        std::span(particles).subspan(begins[n], begins[n + 1] - begins[n]);
  }
  particles = joined(sparse_exchange(comm, shares));
  sort_by_key(particles);
}

}  // namespace

void sort_over_ranks(const Comm& comm, std::vector<Particle>& particles, Index max_per_leaf,
                     int group_size) {
  sort_by_key(particles);
  if (comm.size() > group_size) deal_to_groups(comm, particles, max_per_leaf, group_size);
  const Comm group = comm.split(comm.rank() / group_size);
  if (group.size() > 1) deal_to_groups(group, particles, max_per_leaf, 1);
}

void share_work(const Comm& comm, std::span<const double> work, std::vector<BoxRecord>& leaves,
                std::vector<Particle>& particles) {
  const double own = std::reduce(work.begin(), work.end());
  const double before = comm.exscan(own);
  const std::vector<int> ranks = ranks_by_work(work, before, comm.sum(own), comm.size());
  Messages<BoxRecord> leaves_for;
  for (std::size_t n = 0; n < leaves.size(); ++n) leaves_for[ranks[n]].push_back(leaves[n]);
  MessageSpans<Particle> particles_for;
  for (const auto& [rank, share] : leaves_for) {
    particles_for[rank] = {inside(share.front().octant, particles).begin(),
                           inside(share.back().octant, particles).end()};
  }
  leaves = joined(sparse_exchange(comm, leaves_for));
  particles = joined(sparse_exchange(comm, particles_for));
}

}  // namespace ridgepoint::fmm
