#include "miniapps/pvfmm_vlist/verify.hpp"

#include <cmath>

#include "common/base/hash.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"

namespace ridgepoint::fmm {
namespace {

std::uint64_t hash_of(const Octant& box) {
  std::uint64_t hash = box.level();
  for (const Index at : box.cell()) hash = hash_pair(hash, at);
  return hash;
}

std::vector<double> random_multipole(const Octant& box, Index size) {
  std::vector<double> densities(size);
  for (Index n = 0; n < size; ++n) densities[n] = uniform_noise(hash_of(box), n);
  return densities;
}

/// It draws the sources' multipoles again, so that the exchange is checked too.
void add_dense_m2l(const Octant& target, const Octant& source, const Method& method,
                   std::span<double> check_values) {
  constexpr Point cube{1, 1, 1};
  Point centre{};
  for (int axis = 0; axis < 3; ++axis)
    centre[axis] = static_cast<double>(source.cell()[axis] - target.cell()[axis]);
  const std::vector<Point> positions = surface(method.order, inner_surface, cube, centre);
  const std::vector<double> densities = random_multipole(source, std::ssize(check_values));
  const Sources from{positions, densities.data()};
  plain_sum(check_quantity(method.quantity), surface(method.order, inner_surface, cube), {&from, 1},
            check_values.data());
}

}  // namespace

/// The gradient's error is usually up to ten times the potential's.
ByOutput error_limit(const Method& method) {
  return {30 * method.usual_error(), 300 * method.usual_error()};
}

SampledError judge(const ExactSample& exact, const Method& method, std::span<const double> fields) {
  const Region region("verify");
  const ByOutput error = exact.error(fields);
  const ByOutput limit = error_limit(method);
  const bool cancels = error.value > limit.value || error.gradient > limit.gradient;
  return {error, cancels ? exact.error_without_cancelling(fields) : error, cancels};
}

double relative_difference(const Comm& comm, std::span<const double> found,
                           std::span<const double> expected) {
  std::vector<double> errors(found.size());
  std::ranges::transform(found, expected, errors.begin(), std::minus());
  const double error = norm(comm, errors);
  return relative(error, norm(comm, expected));
}

void set_random_multipoles(const Fmm& fmm) {
  const Octree& tree = fmm.domain().tree;
  const Index size = fmm.state().expansion_size;
  parallel_tasks("random_multipoles", tree.size(), [&](Index id) {
    const Node& node = tree.nodes()[id];
    if (node.owned)
      std::ranges::copy(random_multipole(node.octant, size),
                        fmm.state().multipoles.host.data() + id * size);
  });
  fmm.state().multipoles.to_device();
}

std::uint64_t locals_checksum(const Fmm& fmm) {
  fmm.state().locals.to_host();
  const auto locals = rows_of(span_of(fmm.state().locals.host), fmm.state().expansion_size);
  const Octree& tree = fmm.domain().tree;
  std::uint64_t sum = 0;
  for (NodeId id = 0; id < tree.size(); ++id) {
    if (!tree[id].owned) continue;
    std::uint64_t position = hash_of(tree[id].octant);
    for (const double value : locals(id)) sum += checksum_term(position++, value);
  }
  return fmm.domain().comm.sum(sum);
}

double vlist_error(const Fmm& fmm, const Method& method, Index samples) {
  const Domain& domain = fmm.domain();
  const Octree& tree = domain.tree;
  std::vector<std::pair<const Family*, int>> boxes;
  for (const Family& family : domain.lists.families)
    for_each_bit(tree[family.parent].with_own_targets,
                 [&](int c) { boxes.emplace_back(&family, c); });

  const Index count = std::min(std::ssize(boxes), divide_up(samples, domain.comm.size()));
  const Index size = fmm.state().expansion_size;
  fmm.state().locals.to_host();
  std::vector<double> found(count * size);
  std::vector<double> expected(count * size);
  parallel_queue("dense_m2l", count, [&](Index n, int /*worker*/) {
    const auto [family, child] = boxes[random_member(std::ssize(boxes), count, n)];
    const NodeId target = tree[family->parent].children[child];
    std::copy_n(fmm.state().locals.host.data() + target * size, size, &found[n * size]);
    for (const NodeId source : v_list(tree, *family, child))
      add_dense_m2l(tree[target].octant, tree[source].octant, method, rows_of(expected, size)(n));
  });
  return relative_difference(domain.comm, found, expected);
}

}  // namespace ridgepoint::fmm
