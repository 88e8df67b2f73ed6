#include "miniapps/dg_octree/setup/discretisation.hpp"

#include "miniapps/dg_octree/setup/boundaries.hpp"
#include "miniapps/dg_octree/setup/element.hpp"
#include "miniapps/dg_octree/setup/in_batches.hpp"
#include "miniapps/dg_octree/setup/layers.hpp"
#include "miniapps/dg_octree/setup/wiring.hpp"

namespace ridgepoint::dg {
namespace {

/// Copies lists to the device, with their pointers into the pool; or leaves them where they are, if
/// the device can read them there.
struct DeviceCopier {
  const Pool& pool;
  std::vector<DeviceView<char>>& arrays;
  bool copies;

  void move(Coefficients& values) const {
    if (values.first != nullptr) values = pool.on_device(values);
  }
  void move(Batch& batch) const {
    for (Coefficients& values : batch.normals) move(values);
    for (Coefficients& values : batch.couplings) move(values);
    for (Damping& damping : batch.damping) move(damping.rates);
    move(batch.masses);
  }
  void move(MortarBatch& batch) const {
    for (Coefficients& values : batch.normals) move(values);
    for (Coefficients& values : batch.couplings) move(values);
    move(batch.coarse_normals);
    move(batch.defects);
  }
  void move(Conversion& conversion) const { move(conversion.vectors); }
  void move(ElementLocation& seat) const { move(seat.masses); }
  void move(auto& /*plain*/) const {}

  template <class T>
  const T* operator()(const std::vector<T>& items) const {
    if (!copies || items.empty()) return items.data();
    std::vector<T> moved = items;
    for (T& item : moved) move(item);
    const std::span bytes(reinterpret_cast<const char*>(moved.data()), moved.size() * sizeof(T));
    return reinterpret_cast<const T*>(
        arrays.emplace_back(copy_to_device("operator", bytes)).data());
  }

  [[nodiscard]] Operator operator_of(const Block& block, const Basis& basis) const {
    Operator op = block.op;
    if (block.batches.empty() && block.mortars.empty()) return op;
    op.weights = (*this)(basis.weights);
    op.derivative = (*this)(basis.derivative);
    op.folded = (*this)(basis.folded);
    op.to_halves = (*this)(basis.to_halves);
    op.from_halves = (*this)(basis.from_halves);
    op.face_nodes = (*this)(basis.face_nodes);
    op.turned = (*this)(basis.turned);
    op.batches = (*this)(block.batches);
    op.links = (*this)(block.links);
    op.coarse_faces = (*this)(block.coarse_faces);
    op.mortars = (*this)(block.mortars);
    op.mortar_links = (*this)(block.mortar_links);
    return op;
  }
};

void add_to_extent(const Element& element, const Octant& octant, const Problem& problem,
                   Extent& extent) {
  const bool is_layer = problem.trees.layer_axes(octant.tree) != 0;
  ++extent.kinds[element.kind];
  if (is_layer) return;
  extent.volume += element.volume;
  extent.node_transit = std::max(extent.node_transit, element.node_transit);
  const int finest = std::max(octant.level, problem.config.adapt.max_level);
  extent.root_transit = std::max(extent.root_transit, std::ldexp(element.node_transit, finest));
}

}  // namespace

Discretisation::Discretisation(const Problem& problem, const Mesh& mesh, Index lanes,
                               ElementCache* cache)
    : problem_(problem), lanes_(lanes), seats_(mesh.size()) {
  if (cache != nullptr) cache->follow(mesh);
  sort_into_blocks(mesh);
  FaceTable table(problem, mesh);
  problem.comm.together([&] {
    for (Cluster& cluster : clusters_) {
      for (Block& block : cluster.blocks) add_volumes(mesh, block, table, cache);
    }
  });
  table.fill_ghosts();
  problem.comm.together([&] {
    const FaceConditions conditions = face_conditions(problem, mesh);
    extent_.faces_of_patch = conditions.faces_of_patch;
    for (int number = 0; number < mesh.clusters; ++number)
      wire_cluster({problem, mesh, table, conditions.kinds}, number, clusters_[number], pool_);
  });
  publish();
}

/// A batch's elements are of one kind, and are damped across the same axes. So
/// what is computed for an element does not depend on its companions.
void Discretisation::sort_into_blocks(const Mesh& mesh) {
  const Index n = problem_.basis.n;
  for (int number = 0; number < mesh.clusters; ++number) {
    Cluster& cluster = clusters_.emplace_back(
        Cluster{.layout = {lanes_, n * n * problem_.sizes.waves, mesh.all_faces()}});
    for (const bool is_layer : {false, true}) {
      for (const bool is_fluid : {false, true}) {
        cluster.blocks[Cluster::block_for(is_layer, is_fluid)] = {
            .op = {.equation = problem_.equation_of({.is_fluid = is_fluid}),
                   .n = n,
                   .lanes = lanes_,
                   .shift = problem_.absorption.shift},
            .is_layer = is_layer};
      }
    }
  }
  std::map<std::tuple<int, int, unsigned, Element::Kind>, std::vector<Index>> alike;
  for (Index e = 0; e < mesh.size(); ++e) {
    const unsigned axes = damped_axes(problem_, mesh.elements[e].tree);
    alike[{mesh.roles[e].cluster, Cluster::block_for(axes != 0, mesh.roles[e].is_fluid), axes,
           Element::kind_of(problem_.trees, mesh.elements[e])}]
        .push_back(e);
  }
  for (const auto& [key, elements] : alike) {
    std::vector<Index>& slots = clusters_[std::get<0>(key)].blocks[std::get<1>(key)].elements;
    slots.insert(slots.end(), elements.begin(), elements.end());
    slots.resize(round_up(std::ssize(slots), lanes_), no_element);
  }
}

void Discretisation::add_volumes(const Mesh& mesh, Block& block, FaceTable& table,
                                 ElementCache* cache) {
  const Operator& op = block.op;
  block.first_value = state_size_;
  block.values = std::ssize(block.elements) / lanes_ * op.batch_size();
  using Held = std::unique_ptr<Element>;
  const auto make = [&](Index e, const Medium& medium) {
    Held element = cache != nullptr ? std::move((*cache)[e]) : nullptr;
    if (!element) element = std::make_unique<Element>(problem_, medium, mesh.elements[e]);
    table.set(e, element->normals, element->materials);
    return element;
  };
  in_batches<Held>(problem_, block.elements, lanes_, make, [&](auto own, auto held) {
    const auto element = [&](Index lane) -> const Element& { return *held(lane); };
    const Index first = block.first_value + std::ssize(block.batches) * op.batch_size();
    Batch& batch = block.batches.emplace_back(
        Batch{.cartesian = problem_.sizes.normal == 3 && element(0).kind == Element::cartesian});
    const auto keep = [&](auto select) {
      return pool_.interleave(lanes_, op.nodes(), [&](Index lane) -> const Nodal& {
        return std::invoke(select, element(lane));
      });
    };
    for (int axis = 0; axis < 3; ++axis) {
      batch.normals[axis] = keep(
          [&](auto& all) -> auto& { return (batch.cartesian ? all.lengths : all.normals)[axis]; });
      if (element(0).damping[axis].values.empty()) continue;
      batch.damping[axis] = {keep([&](auto& all) -> auto& { return all.damping[axis]; }),
                             std::exchange(block.values, block.values + op.memory_size())};
    }
    batch.masses = keep(&Element::inverse_masses);
    for (Index lane = 0; lane < std::ssize(own); ++lane) {
      add_to_extent(element(lane), mesh.elements[own[lane]], problem_, extent_);
      extent_.stable_dt =
          std::min(extent_.stable_dt, element(lane).stable_dt(mesh.has_mortar(own[lane])));
      ElementLocation& seat = seats_[own[lane]] = {
          first + lane, op.equation, {batch.masses.first + lane, batch.masses.pitch}};
      for (int axis = 0; axis < 3; ++axis) {
        if (batch.damping[axis].is_on())
          seat.memory[axis] = block.first_value + batch.damping[axis].memory + lane;
      }
      if (cache != nullptr) (*cache)[own[lane]] = std::move(held(lane));
    }
  });
  state_size_ += block.values;
}

void Discretisation::publish() {
  pool_.to_device();
  const DeviceCopier on_host{pool_, device_arrays_, false};
  const DeviceCopier on_device{pool_, device_arrays_, memory_is_separate()};
  for (Cluster& cluster : clusters_) {
    for (Block& block : cluster.blocks) {
      block.device_op = on_device.operator_of(block, problem_.basis);
      block.op = on_host.operator_of(block, problem_.basis);
    }
    device_conversions_.push_back(
        {on_device(cluster.conversions[0]), on_device(cluster.conversions[1])});
  }
  device_seats_ = on_device(seats_);
}

}  // namespace ridgepoint::dg
