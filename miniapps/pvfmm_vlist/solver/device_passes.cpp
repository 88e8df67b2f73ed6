// The passes on the device. In a direct sum each thread keeps one target's field in registers, and
// all the threads of a box read the same source at the same time. The translations are products of
// one matrix with many boxes.
#include "common/parallel/loops.hpp"
#include "common/parallel/teams.hpp"
#include "miniapps/pvfmm_vlist/kernels/green.hpp"
#include "miniapps/pvfmm_vlist/kernels/work.hpp"
#include "miniapps/pvfmm_vlist/operators/device_translations.hpp"
#include "miniapps/pvfmm_vlist/solver/box_sums.hpp"
#include "miniapps/pvfmm_vlist/solver/device_tree.hpp"

namespace ridgepoint::fmm {
namespace {

/// Few enough that a leaf keeps them busy.
constexpr Index threads_of_a_leaf = 64;

template <Quantity quantity>
using FieldAt = std::array<double, field_components(quantity)>;

KOKKOS_FORCEINLINE_FUNCTION Point scaled_by(double factor, const Point& at) {
  return {factor * at[0], factor * at[1], factor * at[2]};
}

template <std::size_t count>
KOKKOS_FORCEINLINE_FUNCTION void add_to(const std::array<double, count>& values, double* sums) {
  for (std::size_t c = 0; c < count; ++c) sums[c] += values[c];
}

/// A leaf's sources on a point of a box's surface, in widths of that box.
template <Quantity quantity>
KOKKOS_FORCEINLINE_FUNCTION void add_leaf(const DeviceTree& tree, const DeviceNode& leaf,
                                          const Point& shift, const DeviceNode& box,
                                          const Point& at, FieldAt<quantity>& field) {
  const double scale = 1 / box.width;
  for (Index s = leaf.first_source; s < leaf.first_source + leaf.sources; ++s)
    add_pair<quantity>(at, scaled_by(scale, box.centre.offset_of(tree.sources(s), shift)),
                       &tree.densities(s * density_components(quantity)), field);
}

/// The densities on a box's surface on a target.
template <Quantity quantity>
KOKKOS_FORCEINLINE_FUNCTION void add_surface(const DeviceNode& box,
                                             const DeviceView<Point>& surface,
                                             const double* densities, const Point& target,
                                             FieldAt<quantity>& field) {
  const Point at = box.centre.offset_of(target);
  for (std::size_t s = 0; s < surface.size(); ++s)
    add_pair<quantity>(at, scaled_by(box.width, surface(s)),
                       densities + s * density_components(quantity), field);
}

template <Quantity quantity>
void sources_to_check_values(const DeviceTree& tree, const DeviceView<NodeId>& boxes,
                             double* values) {
  const Index points = std::ssize(tree.outer);
  parallel_range(
      "upward", std::ssize(boxes) * points, KOKKOS_LAMBDA(Index n) {
        const DeviceNode& box = tree.nodes(boxes(n / points));
        FieldAt<quantity> field{};
        add_leaf<quantity>(tree, box, Point{}, box, tree.outer(n % points), field);
        for (std::size_t c = 0; c < field.size(); ++c) values[n * field.size() + c] = field[c];
      });
}

template <Quantity quantity>
void sum_x_lists(const DeviceTree& tree) {
  const Index points = std::ssize(tree.inner);
  parallel_range(
      "x_list", tree.x.nodes.size() == 0 ? 0 : std::ssize(tree.nodes) * points,
      KOKKOS_LAMBDA(Index n) {
        const auto id = static_cast<NodeId>(n / points);
        if (tree.x.starts(id) == tree.x.starts(id + 1)) return;
        FieldAt<quantity> field{};
        tree.x.for_each(id, [&](NodeId leaf, const Point& shift) {
          add_leaf<quantity>(tree, tree.nodes(leaf), shift, tree.nodes(id), tree.inner(n % points),
                             field);
        });
        add_to(field, &tree.locals(n * field.size()));
      });
}

template <Quantity quantity>
void sum_u_lists(const DeviceTree& tree, Index first, Index count) {
  parallel_teams(
      "u_list", {count, threads_of_a_leaf}, KOKKOS_LAMBDA(const Team<>& team) {
        const NodeId id = tree.leaves(first + team.number());
        team.for_each(static_cast<int>(tree.nodes(id).targets), [&](int n) {
          const Index target = tree.nodes(id).first_target + n;
          const Point at = tree.targets(target);
          FieldAt<quantity> field{};
          tree.u.for_each(id, [&](NodeId other, const Point& shift) {
            const DeviceNode& leaf = tree.nodes(other);
            for (Index s = leaf.first_source; s < leaf.first_source + leaf.sources; ++s)
              add_pair<quantity>(at, shifted(tree.sources(s), shift),
                                 &tree.densities(s * density_components(quantity)), field);
          });
          add_to(field, &tree.fields(target * field.size()));
        });
      });
}

template <Quantity quantity>
void sum_expansions(const DeviceTree& tree) {
  parallel_teams(
      "to_targets", {std::ssize(tree.leaves), threads_of_a_leaf},
      KOKKOS_LAMBDA(const Team<>& team) {
        constexpr int components = density_components(quantity);
        const NodeId id = tree.leaves(team.number());
        const DeviceNode& leaf = tree.nodes(id);
        team.for_each(static_cast<int>(leaf.targets), [&](int n) {
          const Point at = tree.targets(leaf.first_target + n);
          FieldAt<quantity> field{};
          if (leaf.has_expansions) {
            add_surface<quantity>(leaf, tree.outer, &tree.locals(id * tree.expansion_size), at,
                                  field);
            for (int c = 0; c < components; ++c)
              field[c] += tree.constants(Index{id} * components + c);
          }
          tree.w.for_each(id, [&](NodeId box, const Point& shift) {
            add_surface<quantity>(tree.nodes(box), tree.inner,
                                  &tree.multipoles(box * tree.expansion_size),
                                  difference(at, shift), field);
          });
          add_to(field, &tree.fields((leaf.first_target + n) * field.size()));
        });
      });
}

void restore_totals(const DeviceTree& tree, const DeviceView<NodeId>& boxes, Index components,
                    double* values) {
  const Index points = std::ssize(tree.inner);
  parallel_range(
      "totals", std::ssize(boxes) * components, KOKKOS_LAMBDA(Index n) {
        const Component c{n % components, components};
        const DeviceNode& box = tree.nodes(boxes(n / components));
        double charge = c.total(tree.densities.data() + box.first_source * components, box.sources);
        for (const NodeId child : box.children)
          charge +=
              child == no_node ? 0 : c.total(&tree.multipoles(child * tree.expansion_size), points);
        c.restore_total(charge, values + n / components * tree.expansion_size, points);
      });
}

void take_out_constants(const DeviceTree& tree, const DeviceView<NodeId>& boxes, Index components,
                        double* values) {
  const Index points = std::ssize(tree.inner);
  parallel_range(
      "constants", std::ssize(boxes) * components, KOKKOS_LAMBDA(Index n) {
        const Component c{n % components, components};
        const NodeId id = boxes(n / components);
        const NodeId parent = tree.nodes(id).inherits_from;
        tree.constants(id * components + c.number) =
            c.take_out_mean(values + n / components * tree.expansion_size, points) /
                tree.nodes(id).width +
            (parent == no_node ? 0 : tree.constants(parent * components + c.number));
      });
}

/// Between the boxes' rows of a table and a dense array of them.
void copy_rows(const DeviceView<NodeId>& boxes, Index size, double* table, double* dense,
               bool to_table) {
  parallel_range(
      "rows", std::ssize(boxes) * size, KOKKOS_LAMBDA(Index n) {
        double& entry = table[boxes(n / size) * size + n % size];
        (to_table ? entry : dense[n]) = to_table ? dense[n] : entry;
      });
}

class DevicePasses final : public Passes {
 public:
  DevicePasses(const Domain& domain, const State& state, const Method& method,
               const Translations& translations)
      : domain_(domain),
        quantity_(method.quantity),
        tree_(domain, state, method.order),
        translations_(translations) {
    for (const Stage& stage : domain.private_stages) add_chunks(stage);
    for (const Stage& stage : domain.shared_stages) add_chunks(stage);
  }

  void upward(const Stage& stage) override {
    const Region region("upward");
    for (const Chunk& chunk : chunks_.at(&stage)) {
      specialise(quantity_, [&]<Quantity q> {
        sources_to_check_values<check_quantity(q)>(tree_, chunk.boxes, values_.data());
      });
      translations_.translate(Direction::up, chunk.up, tree_.multipoles.data(), values_.data());
      translations_.solve(Direction::up, values_.data(), std::ssize(chunk.boxes));
      restore_totals(tree_, chunk.boxes, density_components(quantity_), values_.data());
      copy_rows(chunk.boxes, tree_.expansion_size, tree_.multipoles.data(), values_.data(), true);
      region.declare({.flops = dense_flops(chunk, chunk.up) +
                               flops_with_surface(chunk.sources, check_quantity(quantity_))});
    }
  }

  void u_list(Index first, Index count) override {
    const Region region("u_list");
    specialise(quantity_, [&]<Quantity q> { sum_u_lists<q>(tree_, first, count); });
    Index pairs = 0;
    for (const NodeId id : std::span(domain_.tree.leaves()).subspan(first, count))
      pairs += domain_.tree[id].targets * sources_in(domain_.lists.u[id]);
    region.declare({.flops = static_cast<double>(pairs) * direct_flops(quantity_)});
  }

  void x_list() override {
    const Region region("x_list");
    specialise(quantity_, [&]<Quantity q> { sum_x_lists<check_quantity(q)>(tree_); });
    Index sources = 0;
    for (const auto& list : domain_.lists.x) sources += sources_in(list);
    region.declare({.flops = flops_with_surface(sources, check_quantity(quantity_))});
  }

  void downward(const Stage& stage) override {
    const Region region("downward");
    for (const Chunk& chunk : chunks_.at(&stage)) {
      copy_rows(chunk.boxes, tree_.expansion_size, tree_.locals.data(), values_.data(), false);
      translations_.translate(Direction::down, chunk.down, tree_.locals.data(), values_.data());
      take_out_constants(tree_, chunk.boxes, density_components(quantity_), values_.data());
      translations_.solve(Direction::down, values_.data(), std::ssize(chunk.boxes));
      copy_rows(chunk.boxes, tree_.expansion_size, tree_.locals.data(), values_.data(), true);
      region.declare({.flops = dense_flops(chunk, chunk.down)});
    }
  }

  void to_targets() override {
    const Region region("to_targets");
    specialise(quantity_, [&]<Quantity q> { sum_expansions<q>(tree_); });
    Index targets = 0;
    for (const NodeId id : domain_.tree.leaves()) {
      const Node& leaf = domain_.tree[id];
      targets +=
          leaf.targets * (std::ssize(domain_.lists.w[id]) + (domain_.has_expansions(leaf) ? 1 : 0));
    }
    region.declare({.flops = flops_with_surface(targets, quantity_)});
  }

 private:
  /// Some boxes of a stage, so that the arrays between the kernels stay small.
  struct Chunk {
    DeviceView<NodeId> boxes;
    Moves up;
    Moves down;
    Index sources = 0;
  };

  void add_chunks(const Stage& stage) {
    constexpr Index values_in_a_chunk = is_gpu_build ? 1 << 21 : 1 << 15;
    const Index most = divide_up(values_in_a_chunk, tree_.expansion_size);
    std::vector<Chunk>& chunks = chunks_[&stage];
    for (Index first = 0; first < std::ssize(stage.boxes); first += most)
      chunks.push_back(make_chunk(
          std::span(stage.boxes).subspan(first, std::min(most, std::ssize(stage.boxes) - first))));
  }

  Chunk make_chunk(std::span<const NodeId> boxes) {
    ensure_size(values_, "check values", std::ssize(boxes) * tree_.expansion_size);
    std::vector<Moves::Move> up;
    std::vector<Moves::Move> down;
    std::vector<int> up_starts{0};
    std::vector<int> down_starts{0};
    Index sources = 0;
    for (const NodeId id : boxes) {
      const Node& node = domain_.tree[id];
      for_each_bit(node.with_sources, [&](int c) { up.push_back({c, node.children[c]}); });
      if (domain_.inherits_from(node) != no_node)
        down.push_back({node.octant.place_in_parent(), node.parent});
      up_starts.push_back(static_cast<int>(up.size()));
      down_starts.push_back(static_cast<int>(down.size()));
      sources += node.is_leaf ? node.sources : 0;
    }
    return {copy_to_device("boxes", boxes),
            {copy_to_device("moves", up), copy_to_device("starts", up_starts)},
            {copy_to_device("moves", down), copy_to_device("starts", down_starts)},
            sources};
  }

  [[nodiscard]] Index sources_in(const std::vector<Neighbour>& leaves) const {
    Index count = 0;
    for (const Neighbour& leaf : leaves) count += domain_.tree[leaf.node].sources;
    return count;
  }

  [[nodiscard]] double flops_with_surface(Index particles, Quantity quantity) const {
    return static_cast<double>(particles * std::ssize(tree_.inner)) * direct_flops(quantity);
  }

  [[nodiscard]] double dense_flops(const Chunk& chunk, const Moves& moves) const {
    return static_cast<double>(2 * tree_.expansion_size * tree_.expansion_size *
                               (std::ssize(moves.list) + 2 * std::ssize(chunk.boxes)));
  }

  const Domain& domain_;
  Quantity quantity_;
  DeviceTree tree_;
  DeviceTranslations translations_;
  std::map<const Stage*, std::vector<Chunk>> chunks_;
  DeviceView<double> values_;  ///< of one chunk's boxes
};

}  // namespace

std::unique_ptr<Passes> device_passes(const Domain& domain, const State& state,
                                      const Method& method, const Translations& translations) {
  return std::make_unique<DevicePasses>(domain, state, method, translations);
}

}  // namespace ridgepoint::fmm
