#include "miniapps/pvfmm_vlist/verify.hpp"

#include <cmath>

#include "common/base/hash.hpp"
#include "common/base/largest.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"

namespace ridgepoint::fmm {
namespace {

constexpr Index sources_in_cache = 4096;

/// The gradient's error is usually ten times the potential's, but over a hundred on boxes' faces.
constexpr double gradient_allowance = 100;

double ratio(double error, double size) { return error == 0 ? 0 : error / size; }

/// Of part `n` of `parts`. An even stride could fall in step with a grid.
Index random_member(Index count, Index parts, Index n) {
  const Index first = part_begin(count, parts, n);
  return first + static_cast<Index>(scramble(n) % (part_begin(count, parts, n + 1) - first));
}

/// Some targets and their fields, on every rank.
struct Sample {
  std::vector<Point> positions;
  std::vector<double> fields;
};

Sample take_sample(const Problem& problem, std::span<const double> fields, Index components,
                   Index count) {
  const ParticleSet& targets = problem.targets();
  Sample sample{std::vector<Point>(count), std::vector<double>(count * components)};
  for (Index n = 0; n < count; ++n) {
    const Index own = random_member(targets.total, count, n) - targets.first;
    if (own < 0 || own >= targets.count()) continue;
    sample.positions[n] = targets.positions[own];
    std::copy_n(&fields[own * components], components, &sample.fields[n * components]);
  }
  problem.comm.reduce_in_place(coordinates(std::span(sample.positions)), MPI_SUM);
  problem.comm.reduce_in_place(std::span(sample.fields), MPI_SUM);
  return sample;
}

/// From the input as it was read, so that nothing of the tree is in it. Only the unit of length is
/// changed, by a power of two, to keep the squares in range.
std::vector<double> exact_fields(const Problem& problem, const Method& method,
                                 std::span<const double> densities, std::vector<Point> targets) {
  std::vector<Point> sources = problem.sources.positions;
  double largest = 0;
  for (auto* points : {&sources, &targets}) {
    for (const double x : coordinates(std::span(*points))) largest = std::max(largest, std::abs(x));
  }
  largest = problem.comm.max(largest);
  const int exponent = largest > 0 ? std::ilogb(largest) : 0;
  for (auto* points : {&sources, &targets}) {
    for (double& x : coordinates(std::span(*points))) x = std::ldexp(x, -exponent);
  }

  const Index components = field_components(method.quantity);
  std::vector<double> fields(targets.size() * components);
  const Index shares = thread_count();
  parallel_tasks("exact_fields", shares, [&](Index share) {
    const Index begin = part_begin(std::ssize(targets), shares, share);
    const std::span own(targets.data() + begin,
                        part_begin(std::ssize(targets), shares, share + 1) - begin);
    for (Index first = 0; first < std::ssize(sources); first += sources_in_cache) {
      const Sources part{std::span(sources).subspan(
                             first, std::min(sources_in_cache, std::ssize(sources) - first)),
                         &densities[first * density_components(method.quantity)]};
      plain_sum(method.quantity, own, {&part, 1}, fields.data() + begin * components);
    }
  });
  problem.comm.reduce_in_place(std::span(fields), MPI_SUM);
  for (Index n = 0; n < std::ssize(fields); ++n) {
    const int lengths = length_power(method.quantity, static_cast<int>(n % components));
    fields[n] = std::ldexp(fields[n] * method.prefactor(), -lengths * exponent);
  }
  return fields;
}

/// Of the potential or velocity, and of the gradient.
std::array<double, 2> norms(Quantity quantity, std::span<const double> fields) {
  std::array<std::vector<double>, 2> parts;
  for (std::size_t n = 0; n < fields.size(); ++n) {
    const auto component = static_cast<int>(n % field_components(quantity));
    parts[length_power(quantity, component) - 1].push_back(fields[n]);
  }
  return {norm(Comm::self(), parts[0]), norm(Comm::self(), parts[1])};
}

std::vector<double> difference(std::span<const double> a, std::span<const double> b) {
  std::vector<double> result(a.size());
  std::ranges::transform(a, b, result.begin(), std::minus());
  return result;
}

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
  Point centre{};
  for (int axis = 0; axis < 3; ++axis)
    centre[axis] = static_cast<double>(source.cell()[axis] - target.cell()[axis]);
  const std::vector<Point> positions = surface(method.order, inner_surface, centre);
  const std::vector<double> densities = random_multipole(source, std::ssize(check_values));
  const Sources from{positions, densities.data()};
  plain_sum(check_quantity(method.quantity), surface(method.order, inner_surface), {&from, 1},
            check_values.data());
}

}  // namespace

double norm(const Comm& comm, std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  largest = comm.max(largest);
  double sum = 0;
  for (const double value : values) sum += largest > 0 ? std::pow(value / largest, 2) : value;
  return largest * std::sqrt(comm.sum(sum));
}

Check check_sample(const Comm& comm, Method method, const Variant& variant) {
  constexpr Index particles = 500;
  constexpr int highest_sample_order = 5;  // a higher one takes long to set up
  method.order = std::min(method.order, highest_sample_order);
  method.max_per_leaf = 11;
  const ParticleSet cloud = generate({Distribution::uniform, particles, 1},
                                     density_components(method.quantity), 0, particles);
  const auto fields = [&](const Variant& kernels) {
    return Fmm(Comm::self(), {cloud.positions, std::nullopt}, method, kernels)
        .evaluate(cloud.densities);
  };
  const double error =
      relative_difference(Comm::self(), fields(variant), fields(find_variant("reference")));
  return {.value = comm.max(at_least(0, error)),
          .limit = method.vlist.single_precision ? 2e-5 : 1e-9};
}

double error_limit(const Method& method) { return 30 * method.usual_error(); }

SampledError sample_error(const Problem& problem, const Method& method,
                          std::span<const double> fields, Index samples) {
  const Quantity quantity = method.quantity;
  const Index count = std::min(samples, problem.targets().total);
  const Sample sample = take_sample(problem, fields, field_components(quantity), count);
  const auto exact = exact_fields(problem, method, problem.sources.densities, sample.positions);
  const auto errors = norms(quantity, difference(sample.fields, exact));
  auto sizes = norms(quantity, exact);
  const auto judge = [&] {
    return ratio(errors[0], sizes[0]) + ratio(errors[1], sizes[1]) / gradient_allowance;
  };
  SampledError error{count, ratio(errors[0], sizes[0]), ratio(errors[1], sizes[1]), judge()};
  if (problem.comm.any(error.judged > error_limit(method))) {
    std::vector<double> densities = problem.sources.densities;
    for (double& value : densities) value = std::abs(value);
    error.cancels = true;
    const auto uncancelled =
        norms(quantity, exact_fields(problem, method, densities, sample.positions));
    sizes = {std::max(sizes[0], uncancelled[0]), std::max(sizes[1], uncancelled[1])};
    error.judged = judge();
  }
  return error;
}

double relative_difference(const Comm& comm, std::span<const double> found,
                           std::span<const double> expected) {
  const double error = norm(comm, difference(found, expected));
  return ratio(error, norm(comm, expected));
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
