#include "miniapps/pvfmm_vlist/exchange/essential_tree.hpp"

#include <map>
#include <set>

#include "common/parallel/sparse_exchange.hpp"

namespace ridgepoint::fmm {
namespace {

/// The leaves, and the ancestors that this rank owns, sorted. Level by level, each box tells its
/// parent's owner about itself.
std::vector<BoxRecord> own_boxes(const Comm& comm, const Ownership& ownership,
                                 std::span<const BoxRecord> leaves) {
  std::array<std::vector<BoxRecord>, deepest_level + 1> levels;
  int deepest = 0;
  for (const BoxRecord& leaf : leaves) {
    levels[leaf.octant.level()].push_back(leaf);
    deepest = std::max(deepest, leaf.octant.level());
  }
  for (int level = comm.max(deepest); level > 0; --level) {
    std::ranges::sort(levels[level], {}, &BoxRecord::octant);
    const auto children =
        ownership.by_owner(levels[level], [](const BoxRecord& box) { return box.octant.parent(); });
    std::vector<BoxRecord>& above = levels[level - 1];
    for (const BoxRecord& child : joined(sparse_exchange(comm, children))) {
      if (above.empty() || above.back().octant != child.octant.parent())
        above.push_back({.octant = child.octant.parent()});
      above.back().sources += child.sources;
      above.back().targets += child.targets;
    }
  }
  std::vector<BoxRecord> all;
  for (const auto& level : levels) all.insert(all.end(), level.begin(), level.end());
  return all;
}

/// Finds out about other ranks' boxes, in rounds of questions.
class RemoteBoxQuery {
 public:
  RemoteBoxQuery(const Comm& comm, const Tiling& tiling, const Ownership& ownership,
                 std::span<const BoxRecord> own)
      : comm_(comm), tiling_(tiling), ownership_(ownership), own_(own) {}

  /// Calls `visit` for the colleagues of `box` in which other ranks may have particles.
  template <class Visit>
  void for_each_open_colleague(const Octant& box, Visit visit) const {
    for (int direction = 0; direction < 27; ++direction) {
      const auto other = tiling_.colleague(box, direction_step(direction));
      if (other && !ownership_.is_private(other->box)) visit(other->box);
    }
  }

  void ask(const Octant& box) {
    if (!ownership_.is_private(box) && asked_.insert(box).second) questions_.push_back(box);
  }

  /// If the box is known to have any.
  void ask_for_children(const Octant& box) {
    const auto answer = answers_.find(box);
    const BoxRecord* const record = answer != answers_.end() ? &answer->second : find_own(box);
    if (record == nullptr || record->is_leaf) return;
    for (int c = 0; c < 8; ++c) ask(box.child(c));
  }

  /// An empty box gets no answer. Collective.
  void get_answers() {
    Messages<Octant> questions = ownership_.by_owner(std::exchange(questions_, {}));
    questions.erase(comm_.rank());
    Messages<BoxRecord> replies;
    for (const auto& [rank, boxes] : sparse_exchange(comm_, questions)) {
      for (const Octant& box : boxes) {
        if (const BoxRecord* const record = find_own(box)) replies[rank].push_back(*record);
      }
    }
    for (const BoxRecord& record : joined(sparse_exchange(comm_, replies)))
      answers_[record.octant] = record;
  }

  [[nodiscard]] std::vector<BoxRecord> answers() const {
    std::vector<BoxRecord> records;
    records.reserve(answers_.size());
    for (const auto& [box, record] : answers_) records.push_back(record);
    return records;
  }

 private:
  [[nodiscard]] const BoxRecord* find_own(const Octant& box) const {
    const auto found = std::ranges::lower_bound(own_, box, {}, &BoxRecord::octant);
    return found != own_.end() && found->octant == box ? &*found : nullptr;
  }

  const Comm& comm_;
  const Tiling& tiling_;
  const Ownership& ownership_;
  std::span<const BoxRecord> own_;
  std::set<Octant> asked_;
  std::vector<Octant> questions_;
  std::map<Octant, BoxRecord> answers_;
};

}  // namespace

Octree essential_tree(const Comm& comm, const Tiling& tiling, const Ownership& ownership,
                      std::span<const BoxRecord> leaves) {
  const std::vector<BoxRecord> own = own_boxes(comm, ownership, leaves);
  RemoteBoxQuery inquiry(comm, tiling, ownership, own);

  // The lists of a box name its parent's colleagues and their children...
  std::set<Octant> parents;
  for (const BoxRecord& box : own) {
    if (box.octant != Octant()) parents.insert(box.octant.parent());
  }
  std::set<Octant> colleagues;
  std::set<Octant> near_others;
  for (const Octant& parent : parents) {
    inquiry.for_each_open_colleague(parent, [&](const Octant& other) {
      colleagues.insert(other);
      near_others.insert(parent);
    });
  }
  for (const Octant& box : colleagues) inquiry.ask(box);
  inquiry.get_answers();
  for (const Octant& box : colleagues) inquiry.ask_for_children(box);
  inquiry.get_answers();

  // ...and those of a leaf also the children of its own colleagues.
  for (const BoxRecord& leaf : leaves) {
    if (!near_others.contains(leaf.octant.parent())) continue;
    inquiry.for_each_open_colleague(leaf.octant,
                                    [&](const Octant& other) { inquiry.ask_for_children(other); });
  }
  inquiry.get_answers();
  return {own, inquiry.answers()};
}

}  // namespace ridgepoint::fmm
