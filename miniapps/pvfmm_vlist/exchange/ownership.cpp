#include "miniapps/pvfmm_vlist/exchange/ownership.hpp"

namespace ridgepoint::fmm {

int contact_in(const Comm& comm, int group, int group_size) {
  const int first = group * group_size;
  return first + comm.rank() % std::min(group_size, comm.size() - first);
}

Ownership::Ownership(const Comm& comm, std::span<const Particle> particles, int group_size)
    : comm_(comm), group_size_(group_size) {
  const Comm group = comm.split(comm.rank() / group_size);
  const std::vector<Share> members = group.allgather(
      particles.empty() ? Share{} : Share{particles.front().key, particles.back().key, false});
  members_ = tabulate(members, group.rank());
  Share together;
  for (const Share& member : members) {
    if (!member.empty)
      together = {together.empty ? member.first : together.first, member.last, false};
  }
  std::vector<Share> groups = comm.split(group.rank()).allgather(together);
  group.broadcast(groups);  // since only its first member has a counterpart in every group
  groups_ = tabulate(groups, comm.rank() / group_size);
}

/// It also narrows the private part of the curve to what the others leave.
Ownership::Table Ownership::tabulate(const std::vector<Share>& shares, int own) {
  Table table;
  for (int n = 0; n < std::ssize(shares); ++n) {
    if (shares[n].empty) continue;
    table.emplace_back(shares[n].last, n);
    if (n < own) begin_ = std::max(begin_, shares[n].last + 1);
    if (n > own) end_ = std::min(end_, shares[n].first);
  }
  return table;
}

std::optional<int> Ownership::find(const Table& table, const Octant& box) {
  const auto found = std::ranges::lower_bound(table, std::pair(box.first_key(), 0));
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::optional<int>> Ownership::owners(std::span<const Octant> boxes) const {
  const int own_group = comm_.rank() / group_size_;
  const auto in_own_group = [&](const Octant& box) {
    return own_group * group_size_ + find(members_, box).value_or(0);
  };
  std::vector<std::optional<int>> ranks(boxes.size());
  Messages<Octant> questions;
  Messages<std::size_t> places;
  for (std::size_t n = 0; n < boxes.size(); ++n) {
    const std::optional<int> group = find(groups_, boxes[n]);
    if (group == own_group) ranks[n] = in_own_group(boxes[n]);
    if (!group || group == own_group) continue;
    const int contact = contact_in(comm_, *group, group_size_);
    questions[contact].push_back(boxes[n]);
    places[contact].push_back(n);
  }
  if (comm_.size() <= group_size_) return ranks;

  Messages<int> answers;
  for (const auto& [rank, asked] : sparse_exchange(comm_, questions))
    std::ranges::transform(asked, std::back_inserter(answers[rank]), in_own_group);
  for (const auto& [contact, heard] : sparse_exchange(comm_, answers)) {
    for (std::size_t n = 0; n < heard.size(); ++n) ranks[places[contact][n]] = heard[n];
  }
  return ranks;
}

}  // namespace ridgepoint::fmm
