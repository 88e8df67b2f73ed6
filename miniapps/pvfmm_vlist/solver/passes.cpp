#include "miniapps/pvfmm_vlist/solver/passes.hpp"

#include "common/parallel/threads.hpp"
#include "miniapps/pvfmm_vlist/kernels/work.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"

namespace ridgepoint::fmm {
namespace {

constexpr Index boxes_in_a_chunk = 96;  // enough for a matrix product to pay for reading its matrix
constexpr Index runs_a_thread =
    8;  // of leaves: few for mutual sums, but enough to even out the load

/// The `positions` as seen from a box's centre, times `scale`.
std::span<const Point> seen_from(const Centre& centre, double scale,
                                 std::span<const Point> positions, std::vector<Point>& offsets) {
  offsets.resize(positions.size());
  std::ranges::transform(positions, offsets.begin(), [&](const Point& at) {
    const Point offset = centre.offset_of(at);
    return Point{offset[0] * scale, offset[1] * scale, offset[2] * scale};
  });
  return offsets;
}

}  // namespace

State::State(const Domain& domain, Quantity quantity, int order)
    : expansion_size(surface_points(order) * density_components(quantity)),
      densities("densities", std::ssize(domain.sources) * density_components(quantity)),
      fields("fields", std::ssize(domain.targets) * field_components(quantity)),
      multipoles("multipoles", domain.tree.size() * expansion_size),
      locals("locals", domain.tree.size() * expansion_size),
      constants("constants", Index{domain.tree.size()} * density_components(quantity)) {}

Passes::Passes(const Domain& domain, const State& state, Quantity quantity, int order,
               const Variant& variant)
    : domain_(domain),
      state_(state),
      quantity_(quantity),
      sum_(variant.direct_sum),
      mutual_sum_(quantity == Quantity::potential && domain.targets_are_sources ? variant.mutual_sum
                                                                                : nullptr),
      translations_(quantity, order),
      unit_inner_(surface(order, inner_surface)),
      unit_outer_(surface(order, outer_surface)),
      scratch_(thread_count()) {
  for (int level = 0; level <= deepest_level; ++level) {
    inner_.push_back(surface(order, inner_surface * domain.cube.width(level)));
    outer_.push_back(surface(order, outer_surface * domain.cube.width(level)));
  }
}

double* Passes::multipole(NodeId id) const {
  return state_.multipoles.data() + id * state_.expansion_size;
}
double* Passes::local(NodeId id) const { return state_.locals.data() + id * state_.expansion_size; }

double* Passes::constant(NodeId id) const {
  return state_.constants.data() + Index{id} * density_components(quantity_);
}

double* Passes::fields(NodeId leaf) const {
  return state_.fields.data() + domain_.first_target[leaf] * field_components(quantity_);
}

Sources Passes::sources(NodeId leaf) const {
  const Index first = domain_.first_source[leaf];
  return {std::span(domain_.sources).subspan(first, domain_.tree[leaf].sources),
          state_.densities.data() + first * density_components(quantity_), false};
}

std::span<const Point> Passes::targets(NodeId leaf) const {
  return std::span(domain_.targets).subspan(domain_.first_target[leaf], domain_.tree[leaf].targets);
}

template <class Task>
void Passes::in_parallel(const char* name, Index count, Task task) {
  const Region region(name);
  parallel_queue(name, count, [&](Index n, int worker) { task(n, scratch_[worker]); });
  for (Scratch& scratch : scratch_) region.declare({.flops = std::exchange(scratch.flops, 0)});
}

template <class Task>
void Passes::in_chunks(const char* name, std::span<const NodeId> boxes, Task task) {
  const Index count = std::ssize(boxes);
  const Index chunks =
      std::min(count, round_up(divide_up(count, boxes_in_a_chunk), thread_count()));
  in_parallel(name, chunks, [&](Index n, Scratch& scratch) {
    const std::span chunk(boxes.begin() + part_begin(count, chunks, n),
                          boxes.begin() + part_begin(count, chunks, n + 1));
    scratch.boxes.assign(chunk.size() * state_.expansion_size, 0.0);
    scratch.moves.clear();
    task(chunk, rows_of(scratch.boxes, state_.expansion_size), scratch);
  });
}

void Passes::sum(Quantity quantity, std::span<const Point> at, std::span<const Sources> from,
                 double* to, Scratch& scratch) const {
  sum_(quantity, at, from, to);
  std::size_t pairs = 0;
  for (const Sources& set : from) pairs += at.size() * set.positions.size();
  scratch.flops += static_cast<double>(pairs) * direct_flops(quantity);
}

/// In widths of the box, which scales the check values as the operators want them.
void Passes::leaf_to_surface(NodeId leaf, const Octant& box, std::span<const Point> surface,
                             double* check_values, Scratch& scratch) const {
  Sources from = sources(leaf);
  from.positions = seen_from(domain_.cube.centre(box), 1 / domain_.cube.width(box.level()),
                             from.positions, scratch.points);
  sum(check_quantity(quantity_), surface, {&from, 1}, check_values, scratch);
}

void Passes::surface_to_leaf(const Octant& box, const Sources& surface, NodeId leaf,
                             Scratch& scratch) const {
  sum(quantity_, seen_from(domain_.cube.centre(box), 1, targets(leaf), scratch.points),
      {&surface, 1}, fields(leaf), scratch);
}

void Passes::translate(Direction direction, Scratch& scratch) const {
  translations_.translate(direction, scratch.moves, scratch.products);
  const Index size = state_.expansion_size;
  scratch.flops += static_cast<double>(2 * size * size * std::ssize(scratch.moves));
}

void Passes::solve(Direction direction, Scratch& scratch) const {
  translations_.solve(direction, scratch.boxes, scratch.products);
  scratch.flops += static_cast<double>(4 * state_.expansion_size * std::ssize(scratch.boxes));
}

/// In a small box the far field is nearly uniform. Densities would reproduce it with a ripple of
/// the method's relative error, whose gradient grows without bound as boxes shrink. So the uniform
/// part is handed down as a number.
void Passes::take_out_constant(NodeId id, std::span<double> check_values) const {
  const Node& node = domain_.tree[id];
  const int level = node.octant.level();
  const std::size_t components = density_components(quantity_);
  for (std::size_t c = 0; c < components; ++c) {
    double sum = 0;
    for (std::size_t n = c; n < check_values.size(); n += components) sum += check_values[n];
    const double mean = sum / static_cast<double>(unit_inner_.size());
    for (std::size_t n = c; n < check_values.size(); n += components) check_values[n] -= mean;
    const bool inherits = level > first_far_level && node.targets > 0;
    constant(id)[c] = mean / domain_.cube.width(level) + (inherits ? constant(node.parent)[c] : 0);
  }
}

/// The fit leaves the total charge slightly wrong, which from far away would outshine a neutral
/// set.
void Passes::restore_total(NodeId id, std::span<double> densities) const {
  const Node& node = domain_.tree[id];
  const Index components = density_components(quantity_);
  for (Index c = 0; c < components; ++c) {
    const auto total = [&](const double* values, Index count) {
      double sum = 0;
      for (Index n = c; n < count; n += components) sum += values[n];
      return sum;
    };
    double missing = -total(densities.data(), state_.expansion_size);
    if (node.is_leaf) missing += total(sources(id).densities, node.sources * components);
    for_each_bit(node.with_sources, [&](int child) {
      missing += total(multipole(node.children[child]), state_.expansion_size);
    });
    const double share = missing / static_cast<double>(unit_inner_.size());
    for (Index n = c; n < state_.expansion_size; n += components) densities[n] += share;
  }
}

void Passes::upward(const Stage& stage) {
  in_chunks("upward", stage.boxes, [&](std::span<const NodeId> chunk, auto box, Scratch& scratch) {
    for (Index n = 0; n < std::ssize(chunk); ++n) {
      const Node& node = domain_.tree[chunk[n]];
      if (node.is_leaf) leaf_to_surface(chunk[n], node.octant, unit_outer_, box(n).data(), scratch);
      for_each_bit(node.with_sources, [&](int c) {
        scratch.moves.push_back({c, multipole(node.children[c]), box(n).data()});
      });
    }
    translate(Direction::up, scratch);
    solve(Direction::up, scratch);
    for (Index n = 0; n < std::ssize(chunk); ++n) {
      restore_total(chunk[n], box(n));
      std::ranges::copy(box(n), multipole(chunk[n]));
    }
  });
}

/// Two leaves of one run are on one thread, which may then write to both.
void Passes::near_leaf(NodeId leaf, std::span<const NodeId> run, Scratch& scratch) const {
  const auto is_mutual = [&](NodeId id) {
    return mutual_sum_ != nullptr && std::ranges::binary_search(run, id);
  };
  scratch.sources.clear();
  for (const NodeId id : domain_.lists.u[leaf]) {
    if (id == leaf || !is_mutual(leaf) || !is_mutual(id)) {
      scratch.sources.push_back(sources(id));
      scratch.sources.back().may_coincide = id == leaf;
    } else if (id > leaf) {
      mutual_sum_({sources(leaf), fields(leaf)}, {sources(id), fields(id)});
      scratch.flops +=
          static_cast<double>(targets(leaf).size() * targets(id).size()) * mutual_flops;
    }
  }
  sum(quantity_, targets(leaf), scratch.sources, fields(leaf), scratch);
}

void Passes::u_list(std::span<const NodeId> leaves) {
  const Index count = std::ssize(leaves);
  const Index runs =
      mutual_sum_ == nullptr
          ? count
          : std::min<Index>(count, thread_count() == 1 ? 1 : runs_a_thread * thread_count());
  in_parallel("u_list", runs, [&](Index n, Scratch& scratch) {
    const std::span run(leaves.begin() + part_begin(count, runs, n),
                        leaves.begin() + part_begin(count, runs, n + 1));
    for (const NodeId leaf : run) near_leaf(leaf, run, scratch);
  });
}

void Passes::x_list() {
  in_parallel("x_list", domain_.tree.size(), [&](Index n, Scratch& scratch) {
    const auto id = static_cast<NodeId>(n);
    for (const NodeId leaf : domain_.lists.x[id])
      leaf_to_surface(leaf, domain_.tree[id].octant, unit_inner_, local(id), scratch);
  });
}

void Passes::downward(const Stage& stage) {
  in_chunks("downward", stage.boxes,
            [&](std::span<const NodeId> chunk, auto box, Scratch& scratch) {
              for (Index n = 0; n < std::ssize(chunk); ++n) {
                const Node& node = domain_.tree[chunk[n]];
                std::copy_n(local(chunk[n]), state_.expansion_size, box(n).begin());
                if (stage.level > first_far_level && node.targets > 0)
                  scratch.moves.push_back(
                      {node.octant.place_in_parent(), local(node.parent), box(n).data()});
              }
              translate(Direction::down, scratch);
              for (Index n = 0; n < std::ssize(chunk); ++n) take_out_constant(chunk[n], box(n));
              solve(Direction::down, scratch);
              for (Index n = 0; n < std::ssize(chunk); ++n)
                std::ranges::copy(box(n), local(chunk[n]));
            });
}

void Passes::to_targets() {
  const Octree& tree = domain_.tree;
  in_parallel("to_targets", std::ssize(tree.leaves()), [&](Index n, Scratch& scratch) {
    const NodeId leaf = tree.leaves()[n];
    const Octant& own = tree[leaf].octant;
    if (own.level() >= first_far_level) {
      surface_to_leaf(own, {outer_[own.level()], local(leaf), false}, leaf, scratch);
      for (Index target = 0; target < tree[leaf].targets; ++target) {
        for (int c = 0; c < density_components(quantity_); ++c)
          fields(leaf)[target * field_components(quantity_) + c] += constant(leaf)[c];
      }
    }
    for (const NodeId id : domain_.lists.w[leaf]) {
      const Octant& box = tree[id].octant;
      surface_to_leaf(box, {inner_[box.level()], multipole(id), false}, leaf, scratch);
    }
  });
}

}  // namespace ridgepoint::fmm
