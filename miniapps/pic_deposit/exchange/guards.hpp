// The guards of a periodic grid: filled from the nodes that they stand for, or added to those.
//
// Guards may be deeper than a subdomain is thick, or than the whole box. So each guard plane goes
// straight to or from its owner, one axis after another; edges and corners ride along.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "common/parallel/decomposition.hpp"
#include "common/parallel/exchange.hpp"
#include "miniapps/pic_deposit/config/config.hpp"

namespace ridgepoint::pic {

/// How far the guards go along one axis. It is the same on every rank.
struct Depth {
  Index below = 0;
  Index above = 0;
  bool whole = false;  ///< instead: on from the subdomain's end, round the box, to its start

  [[nodiscard]] Index end(Index own, Index all) const { return whole ? all : own + above; }
};

/// The curl of E is also taken in the guards that particles gather from, and so needs more of them.
std::array<Depth, 3> field_depths(const Config& config);
std::array<Depth, 3> source_depths(const Config& config);

/// The nodes of a subdomain and its guards, counted from its first own node.
Box guarded(const Decomposition& ranks, int rank, const std::array<Depth, 3>& depths);

/// The nodes in each message that a rank sends along each axis, in one fill or one fold.
std::array<std::vector<Index>, 3> guard_messages(const Decomposition& ranks, int rank,
                                                 const std::array<Depth, 3>& depths, bool folding);

/// Defined for float and double.
template <class T>
class Guards {
 public:
  /// Arrays are on the device, and hold the nodes of `stored`, x fastest, with `width` numbers
  /// each. Not collective.
  Guards(const Comm& comm, const Decomposition& ranks, const std::array<Depth, 3>& depths,
         const Box& stored, Index width);

  // Collective.
  void fill(std::span<T* const> arrays);
  void fold(std::span<T* const> arrays);

 private:
  /// Runs of planes, in the same order on both sides.
  struct Link {
    std::vector<Box> guards;  ///< that the partner owns
    std::vector<Box> owned;   ///< that are the partner's guards
  };

  void sweep(int axis, bool folding, std::span<T* const> arrays);
  template <class Task>
  void for_each_box(int axis, std::vector<Box> Link::* boxes, std::span<T* const> arrays,
                    Task task) const;

  Box stored_;
  Index width_;
  std::array<std::map<int, Link>, 3> links_;  ///< by axis and partner, which may be this rank
  Exchange exchange_;
};

}  // namespace ridgepoint::pic
