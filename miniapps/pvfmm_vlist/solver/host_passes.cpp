// The passes on the host's threads, with BLAS and a variant's direct sums.
#include "common/parallel/threads.hpp"
#include "miniapps/pvfmm_vlist/kernels/work.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"
#include "miniapps/pvfmm_vlist/solver/box_sums.hpp"
#include "miniapps/pvfmm_vlist/solver/near_field.hpp"

namespace ridgepoint::fmm {
namespace {

constexpr Index boxes_in_a_chunk = 96;  // enough for a matrix product to pay for reading its matrix

/// The `positions` as seen from a box's centre after a `shift`, times `scale`.
std::span<const Point> seen_from(const Centre& centre, const Point& shift, double scale,
                                 std::span<const Point> positions, std::vector<Point>& offsets) {
  offsets.resize(positions.size());
  std::ranges::transform(positions, offsets.begin(), [&](const Point& at) {
    const Point offset = centre.offset_of(at, shift);
    return Point{offset[0] * scale, offset[1] * scale, offset[2] * scale};
  });
  return offsets;
}

class HostPasses final : public Passes {
 public:
  HostPasses(const Domain& domain, const State& state, const Method& method,
             const Translations& translations, const Variant& variant);

  void upward(const Stage& stage) override;
  void u_list(Index first, Index count) override { near_field_.sum(first, count); }
  void x_list() override;
  void downward(const Stage& stage) override;
  void to_targets() override;

 private:
  struct alignas(64) Scratch {
    std::vector<double> boxes;
    std::vector<double> products;
    std::vector<Translations::Family> families;
    std::vector<Point> points;
    double flops = 0;
  };

  template <class Task>
  void in_parallel(const char* name, Index count, Task task);
  template <class Task>
  void in_chunks(const char* name, std::span<const NodeId> boxes, Task task);

  [[nodiscard]] double* multipole(NodeId id) const;
  [[nodiscard]] double* local(NodeId id) const;
  [[nodiscard]] double* constant(NodeId id) const;
  [[nodiscard]] double* fields(NodeId leaf) const;
  [[nodiscard]] Sources sources(NodeId leaf) const;
  [[nodiscard]] std::span<const Point> targets(NodeId leaf) const;

  void sum(Quantity quantity, std::span<const Point> at, const Sources& from, double* to,
           Scratch& scratch) const;
  void leaf_to_surface(Neighbour leaf, const Octant& box, std::span<const Point> surface,
                       double* check_values, Scratch& scratch) const;
  void surface_to_leaf(Neighbour box, const Sources& surface, NodeId leaf, Scratch& scratch) const;
  void translate(Direction direction, Scratch& scratch) const;
  void solve(Direction direction, Scratch& scratch) const;
  void restore_total(NodeId id, std::span<double> densities) const;
  void take_out_constant(NodeId id, std::span<double> check_values) const;

  const Domain& domain_;
  const State& state_;
  Quantity quantity_;
  DirectSum sum_;
  bool may_round_;
  const Translations& translations_;
  NearField near_field_;
  // About a box's centre: for a width of 1, and by level.
  std::vector<Point> unit_inner_;
  std::vector<Point> unit_outer_;
  std::vector<std::vector<Point>> inner_;
  std::vector<std::vector<Point>> outer_;
  std::vector<Scratch> scratch_;  ///< one for each thread
};

HostPasses::HostPasses(const Domain& domain, const State& state, const Method& method,
                       const Translations& translations, const Variant& variant)
    : domain_(domain),
      state_(state),
      quantity_(method.quantity),
      sum_(variant.direct_sum),
      may_round_(method.single_precision_sums),
      translations_(translations),
      near_field_(domain, state, method, variant),
      unit_inner_(surface(method.order, inner_surface, domain.cube.shape())),
      unit_outer_(surface(method.order, outer_surface, domain.cube.shape())),
      scratch_(thread_count()) {
  for (int level = 0; level <= deepest_level; ++level) {
    const double width = domain.cube.width(level);
    inner_.push_back(surface(method.order, inner_surface * width, domain.cube.shape()));
    outer_.push_back(surface(method.order, outer_surface * width, domain.cube.shape()));
  }
}

double* HostPasses::multipole(NodeId id) const {
  return state_.multipoles.host.data() + id * state_.expansion_size;
}
double* HostPasses::local(NodeId id) const {
  return state_.locals.host.data() + id * state_.expansion_size;
}

double* HostPasses::constant(NodeId id) const {
  return state_.constants.host.data() + Index{id} * density_components(quantity_);
}

double* HostPasses::fields(NodeId leaf) const {
  return state_.fields.host.data() + domain_.first_target[leaf] * field_components(quantity_);
}

Sources HostPasses::sources(NodeId leaf) const {
  const Index first = domain_.first_source[leaf];
  return {std::span(domain_.sources).subspan(first, domain_.tree[leaf].sources),
          state_.densities.host.data() + first * density_components(quantity_), false, may_round_};
}

std::span<const Point> HostPasses::targets(NodeId leaf) const {
  return std::span(domain_.targets).subspan(domain_.first_target[leaf], domain_.tree[leaf].targets);
}

template <class Task>
void HostPasses::in_parallel(const char* name, Index count, Task task) {
  const Region region(name);
  parallel_queue(name, count, [&](Index n, int worker) { task(n, scratch_[worker]); });
  for (Scratch& scratch : scratch_) region.declare({.flops = std::exchange(scratch.flops, 0)});
}

template <class Task>
void HostPasses::in_chunks(const char* name, std::span<const NodeId> boxes, Task task) {
  const Index count = std::ssize(boxes);
  const Index chunks =
      std::min(count, round_up(divide_up(count, boxes_in_a_chunk), thread_count()));
  in_parallel(name, chunks, [&](Index n, Scratch& scratch) {
    const std::span chunk(boxes.begin() + part_begin(count, chunks, n),
                          boxes.begin() + part_begin(count, chunks, n + 1));
    scratch.boxes.assign(chunk.size() * state_.expansion_size, 0.0);
    scratch.families.clear();
    task(chunk, rows_of(scratch.boxes, state_.expansion_size), scratch);
  });
}

void HostPasses::sum(Quantity quantity, std::span<const Point> at, const Sources& from, double* to,
                     Scratch& scratch) const {
  sum_(quantity, at, {&from, 1}, to);
  scratch.flops += static_cast<double>(at.size() * from.positions.size()) * direct_flops(quantity);
}

/// In widths of the box, which scales the check values as the operators want them.
void HostPasses::leaf_to_surface(Neighbour leaf, const Octant& box, std::span<const Point> surface,
                                 double* check_values, Scratch& scratch) const {
  const Cube& cube = domain_.cube;
  Sources from = sources(leaf.node);
  from.positions = seen_from(cube.centre(box), cube.shift(leaf.image), 1 / cube.width(box.level()),
                             from.positions, scratch.points);
  sum(check_quantity(quantity_), surface, from, check_values, scratch);
}

void HostPasses::surface_to_leaf(Neighbour box, const Sources& surface, NodeId leaf,
                                 Scratch& scratch) const {
  const Cube& cube = domain_.cube;
  const auto at = seen_from(cube.centre(domain_.tree[box.node].octant),
                            opposite(cube.shift(box.image)), 1, targets(leaf), scratch.points);
  sum(quantity_, at, surface, fields(leaf), scratch);
}

void HostPasses::translate(Direction direction, Scratch& scratch) const {
  translations_.translate(direction, scratch.families, scratch.products);
  scratch.flops += translations_.translate_flops() * static_cast<double>(scratch.families.size());
}

void HostPasses::solve(Direction direction, Scratch& scratch) const {
  translations_.solve(direction, scratch.boxes, scratch.products);
  const Index boxes = std::ssize(scratch.boxes) / state_.expansion_size;
  scratch.flops += translations_.solve_flops() * static_cast<double>(boxes);
}

void HostPasses::take_out_constant(NodeId id, std::span<double> check_values) const {
  const Node& node = domain_.tree[id];
  const int level = node.octant.level();
  const bool inherits = domain_.inherits_from(node) != no_node;
  for (Component c{0, density_components(quantity_)}; c.number < c.components; ++c.number) {
    constant(id)[c.number] =
        c.take_out_mean(check_values.data(), std::ssize(unit_inner_)) / domain_.cube.width(level) +
        (inherits ? constant(node.parent)[c.number] : 0);
  }
}

void HostPasses::restore_total(NodeId id, std::span<double> densities) const {
  const Node& node = domain_.tree[id];
  const Index points = std::ssize(unit_inner_);
  for (Component c{0, density_components(quantity_)}; c.number < c.components; ++c.number) {
    double charge = node.is_leaf ? c.total(sources(id).densities, node.sources) : 0;
    for_each_bit(node.with_sources,
                 [&](int child) { charge += c.total(multipole(node.children[child]), points); });
    c.restore_total(charge, densities.data(), points);
  }
}

void HostPasses::upward(const Stage& stage) {
  in_chunks("upward", stage.boxes, [&](std::span<const NodeId> chunk, auto box, Scratch& scratch) {
    for (Index n = 0; n < std::ssize(chunk); ++n) {
      const Node& node = domain_.tree[chunk[n]];
      if (node.is_leaf)
        leaf_to_surface({chunk[n]}, node.octant, unit_outer_, box(n).data(), scratch);
      if (node.with_sources == 0) continue;
      auto& children =
          scratch.families.emplace_back(Translations::Family{box(n).data(), {}}).children;
      for_each_bit(node.with_sources, [&](int c) { children[c] = multipole(node.children[c]); });
    }
    translate(Direction::up, scratch);
    solve(Direction::up, scratch);
    for (Index n = 0; n < std::ssize(chunk); ++n) {
      restore_total(chunk[n], box(n));
      std::ranges::copy(box(n), multipole(chunk[n]));
    }
  });
}

void HostPasses::x_list() {
  in_parallel("x_list", domain_.tree.size(), [&](Index n, Scratch& scratch) {
    const auto id = static_cast<NodeId>(n);
    for (const Neighbour& leaf : domain_.lists.x[id])
      leaf_to_surface(leaf, domain_.tree[id].octant, unit_inner_, local(id), scratch);
  });
}

void HostPasses::downward(const Stage& stage) {
  in_chunks("downward", stage.boxes,
            [&](std::span<const NodeId> chunk, auto box, Scratch& scratch) {
              for (Index n = 0; n < std::ssize(chunk); ++n) {
                const Node& node = domain_.tree[chunk[n]];
                std::copy_n(local(chunk[n]), state_.expansion_size, box(n).begin());
                if (domain_.inherits_from(node) == no_node) continue;
                auto& families = scratch.families;
                if (families.empty() || families.back().parent != local(node.parent))
                  families.push_back({local(node.parent), {}});
                families.back().children[node.octant.place_in_parent()] = box(n).data();
              }
              translate(Direction::down, scratch);
              for (Index n = 0; n < std::ssize(chunk); ++n) take_out_constant(chunk[n], box(n));
              solve(Direction::down, scratch);
              for (Index n = 0; n < std::ssize(chunk); ++n)
                std::ranges::copy(box(n), local(chunk[n]));
            });
}

void HostPasses::to_targets() {
  const Octree& tree = domain_.tree;
  in_parallel("to_targets", std::ssize(tree.leaves()), [&](Index n, Scratch& scratch) {
    const NodeId leaf = tree.leaves()[n];
    const Octant& own = tree[leaf].octant;
    if (domain_.has_expansions(tree[leaf])) {
      surface_to_leaf({leaf}, {outer_[own.level()], local(leaf), false, may_round_}, leaf, scratch);
      for (Index target = 0; target < tree[leaf].targets; ++target) {
        for (int c = 0; c < density_components(quantity_); ++c)
          fields(leaf)[target * field_components(quantity_) + c] += constant(leaf)[c];
      }
    }
    for (const Neighbour& box : domain_.lists.w[leaf]) {
      const int level = tree[box.node].octant.level();
      surface_to_leaf(box, {inner_[level], multipole(box.node), false, may_round_}, leaf, scratch);
    }
  });
}

}  // namespace

std::unique_ptr<Passes> host_passes(const Domain& domain, const State& state, const Method& method,
                                    const Translations& translations, const Variant& variant) {
  return std::make_unique<HostPasses>(domain, state, method, translations, variant);
}

}  // namespace ridgepoint::fmm
