#include "common/instrument/region.hpp"

#include <Kokkos_Core.hpp>

#include "common/instrument/counters.hpp"
#include "common/instrument/timeline.hpp"

namespace ridgepoint {
namespace {

struct TreeNode {
  std::string name;
  std::size_t parent = 0;
  std::vector<std::size_t> children;
  RegionTotals totals;
};

struct Tree {
  std::vector<TreeNode> nodes{1};  // the first is the nameless root
  std::size_t current = 0;
  Counters* counters = nullptr;
  int waiting = 0;  // open regions of that kind

  std::size_t enter(std::string_view name, RegionKind kind) {
    for (const std::size_t child : nodes[current].children) {
      if (nodes[child].name == name) return current = child;
    }
    TreeNode node{.name = std::string(name), .parent = current};
    node.totals.path = current == 0 ? node.name : nodes[current].totals.path + "/" + node.name;
    const RegionKind outer = nodes[current].totals.kind;
    node.totals.kind = outer == RegionKind::loop ? kind : std::max(kind, outer);
    if (counters != nullptr) node.totals.counts.resize(counters->running().size());
    nodes[current].children.push_back(nodes.size());
    nodes.push_back(std::move(node));
    return current = nodes.size() - 1;
  }

  /// A region's count is the reading at its end less the reading at its start.
  void add_reading(std::size_t node, std::int64_t sign) {
    if (counters == nullptr) return;
    auto count = nodes[node].totals.counts.begin();
    for (const std::int64_t reading : counters->read()) *count++ += sign * reading;
  }

  template <class Update>
  void update_with_ancestors(std::size_t node, Update update) {
    for (; node != 0; node = nodes[node].parent) update(nodes[node].totals);
  }

  void collect(std::size_t node, std::vector<RegionTotals>& totals) const {
    const auto working = [&](std::size_t n) {
      return nodes[n].totals.seconds - nodes[n].totals.wait_seconds;
    };
    double busy = working(node);
    for (const std::size_t child : nodes[node].children) busy -= working(child);
    if (node != 0) totals.emplace_back(nodes[node].totals).busy_seconds = std::max(busy, 0.0);
    for (const std::size_t child : nodes[node].children) collect(child, totals);
  }
};

Tree& tree() {
  static Tree instance;
  return instance;
}

}  // namespace

Region::Region(std::string_view name, Kind kind) : node_(tree().enter(name, kind)), kind_(kind) {
  Kokkos::Profiling::pushRegion(tree().nodes[node_].name);
  tree().add_reading(node_, -1);
  if (kind_ == Kind::waiting) ++tree().waiting;
  start_ = std::chrono::steady_clock::now();
}

Region::~Region() {
  const auto end = std::chrono::steady_clock::now();
  const double seconds = std::chrono::duration<double>(end - start_).count();
  timeline().add(static_cast<std::int64_t>(node_), start_, end);
  Tree& regions = tree();
  regions.add_reading(node_, 1);
  TreeNode& node = regions.nodes[node_];
  node.totals.calls += 1;
  node.totals.seconds += seconds;
  if (kind_ == Kind::waiting && --regions.waiting == 0) {
    regions.update_with_ancestors(node_, [&](RegionTotals& t) { t.wait_seconds += seconds; });
  }
  regions.current = node.parent;
  Kokkos::Profiling::popRegion();
}

void Region::declare(const Work& work) const {
  tree().update_with_ancestors(node_, [&](RegionTotals& totals) {
    totals.work.flops += work.flops;
    totals.work.bytes += work.bytes;
  });
}

void Region::declare_message(double bytes) const {
  tree().update_with_ancestors(node_, [&](RegionTotals& totals) {
    totals.mpi_bytes += bytes;
    totals.mpi_messages += 1;
  });
}

double Region::elapsed() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

Waiting::~Waiting() {
  if (tree().waiting > 0) return;
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  tree().update_with_ancestors(tree().current, [&](RegionTotals& t) { t.wait_seconds += seconds; });
}

const std::string& region_path(std::size_t region) { return tree().nodes[region].totals.path; }

void reset_regions(Counters* counters) {
  const bool counting = counters != nullptr && !counters->running().empty();
  tree() = Tree{.counters = counting ? counters : nullptr};
}

std::vector<RegionTotals> region_totals() {
  std::vector<RegionTotals> totals;
  tree().collect(0, totals);
  return totals;
}

}  // namespace ridgepoint
