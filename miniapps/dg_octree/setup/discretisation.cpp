#include "miniapps/dg_octree/setup/discretisation.hpp"

#include "miniapps/dg_octree/setup/element.hpp"

namespace ridgepoint::dg {
namespace {

/// Makes `count` items in parallel, a few batches at a time, and hands each batch in turn to
/// `keep(first, of_lane)`. Spare lanes repeat the last item.
template <class Item, class Make, class Keep>
void in_batches(const Problem& problem, Index count, Index lanes, Make make, Keep keep) {
  const Index round = round_up(Index{64} * thread_count(), lanes);
  for (Index first = 0; first < count; first += round) {
    std::vector<Item> items(std::min(round, count - first));
    for_each_with<Medium>(problem, std::ssize(items), [&](Index n, const Medium& medium) {
      items[n] = make(first + n, medium);
    });
    for (Index n = 0; n < std::ssize(items); n += lanes)
      keep(first + n,
           [&](Index lane) -> Item& { return items[std::min(n + lane, std::ssize(items) - 1)]; });
  }
}

std::vector<Boundary> boundary_kinds(const Problem& problem, const Mesh& mesh,
                                     std::vector<Index>& faces_of_patch) {
  const Config& config = problem.config;
  std::vector<Boundary> kinds(mesh.across.size(), config.boundary);
  faces_of_patch.resize(config.patches.size());
  for (Index patch = std::ssize(config.patches) - 1; patch >= 0; --patch) {
    const Sampler applies(config.patches[patch].where);
    for (Index face = 0; face < std::ssize(kinds); ++face) {
      if (mesh.across[face].kind != Across::Kind::boundary) continue;
      const Octant& element = mesh.elements[face / faces];
      Point centre{};
      centre[face % faces / 2] = face % 2 == 0 ? -1 : 1;
      if (applies(problem.trees.position(element.tree, element.in_tree(centre))) == 0) continue;
      kinds[face] = config.patches[patch].kind;
      ++faces_of_patch[patch];
    }
  }
  return kinds;
}

}  // namespace

Discretisation::Discretisation(const Problem& problem, const Mesh& mesh, Index lanes)
    : problem_(problem),
      mesh_(mesh),
      op_{.equation = problem.config.equation,
          .n = problem.basis.n,
          .lanes = lanes,
          .weights = problem.basis.weights.data(),
          .derivative = problem.basis.derivative.data(),
          .folded = problem.basis.folded.data(),
          .to_halves = problem.basis.to_halves.data(),
          .from_halves = problem.basis.from_halves.data(),
          .face_nodes = problem.basis.face_nodes.data(),
          .turned = problem.basis.turned.data()},
      layout_(op_, mesh),
      route_(Route::asking_for(problem.comm, mesh.ghost_names, mesh.ghost_faces, std::identity())) {
  FaceTable table(problem, mesh);
  problem.comm.together([&] { add_volumes(table); });
  table.fill_ghosts(route_);
  problem.comm.together([&] {
    add_mortars(table);
    add_faces(table);
  });
  op_.batches = batches_.data();
  op_.links = links_.data();
  op_.coarse_faces = coarse_faces_.data();
  op_.mortars = mortars_.data();
  op_.mortar_links = mortar_links_.data();
  device_op_ = op_;
  if (memory_is_separate()) copy_to_device();
}

void Discretisation::copy_to_device() {
  const auto copy = [&]<class T>(const std::vector<T>& items) {
    const std::span bytes(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
    return reinterpret_cast<const T*>(
        device_arrays_.emplace_back(ridgepoint::copy_to_device("operator", bytes)).data());
  };
  const auto move = [&](Coefficients& values) { values = pool_.on_device(values); };
  pool_.to_device();
  std::vector<Batch> batches = batches_;
  for (Batch& batch : batches) {
    std::ranges::for_each(batch.normals, move);
    std::ranges::for_each(batch.couplings, move);
    move(batch.masses);
  }
  std::vector<MortarBatch> mortars = mortars_;
  for (MortarBatch& batch : mortars) {
    std::ranges::for_each(batch.normals, move);
    std::ranges::for_each(batch.couplings, move);
    move(batch.coarse_normals);
    move(batch.defects);
  }
  const Basis& basis = problem_.basis;
  device_op_ = {op_.equation,
                op_.n,
                op_.lanes,
                copy(basis.weights),
                copy(basis.derivative),
                copy(basis.folded),
                copy(basis.to_halves),
                copy(basis.from_halves),
                copy(basis.face_nodes),
                copy(basis.turned),
                copy(batches),
                copy(links_),
                copy(coarse_faces_),
                copy(mortars),
                copy(mortar_links_)};
}

void Discretisation::add_volumes(FaceTable& table) {
  const Index lanes = op_.lanes;
  const auto make = [&](Index e, const Medium& medium) {
    const std::span sides(&mesh_.across[e * faces], faces);
    Element element(problem_, medium, mesh_.elements[e],
                    std::ranges::count(sides, Across::Kind::finer, &Across::kind) > 0);
    table.set(e, element.normals, element.materials);
    return element;
  };
  in_batches<Element>(problem_, mesh_.size(), lanes, make, [&](Index first, auto element) {
    Batch& batch = batches_.emplace_back(Batch{.cartesian = problem_.sizes.normal == 3});
    const Index used = std::min(lanes, mesh_.size() - first);
    for (Index lane = 0; lane < used; ++lane) {
      batch.cartesian = batch.cartesian && element(lane).kind == Element::cartesian;
      extent_.volume += element(lane).volume;
      extent_.stable_dt = std::min(extent_.stable_dt, element(lane).stable_dt);
      extent_.node_transit = std::max(extent_.node_transit, element(lane).node_transit);
      ++extent_.kinds[element(lane).kind];
    }
    for (int axis = 0; axis < 3; ++axis) {
      for (Index lane = 0; lane < used && batch.cartesian; ++lane) {
        Nodal& normal = element(lane).normals[axis];
        normal = {1, {normal.values[axis]}};
      }
      batch.normals[axis] = pool_.interleave(
          lanes, op_.nodes(), [&](Index lane) -> auto& { return element(lane).normals[axis]; });
    }
    batch.masses = pool_.interleave(
        lanes, op_.nodes(), [&](Index lane) -> auto& { return element(lane).inverse_masses; });
  });
}

void Discretisation::add_mortars(const FaceTable& table) {
  const Index lanes = op_.lanes;
  const Index count = std::ssize(mesh_.mortars);
  const auto make = [&](Index m, const Medium& /*medium*/) {
    return table.coefficients(mesh_.mortars[m]);
  };
  in_batches<MortarCoefficients>(problem_, count, lanes, make, [&](Index first, auto mortar) {
    const auto keep = [&](auto select) {
      return pool_.interleave(lanes, op_.face_size(), [&](Index lane) -> const Nodal& {
        return std::invoke(select, mortar(lane));
      });
    };
    MortarBatch batch{.coarse_normals = keep(&MortarCoefficients::coarse_normals),
                      .defects = keep(&MortarCoefficients::defects),
                      .state = layout_.mortar_state(first),
                      .rates = layout_.mortar_rates(first)};
    bool waits = false;
    for (int part = 0; part < 4; ++part) {
      batch.normals[part] = keep([&](auto& all) -> auto& { return all.normals[part]; });
      batch.couplings[part] = keep([&](auto& all) -> auto& { return all.couplings[part]; });
      batch.outgoing[part] = layout_.mortar_outgoing(first, part);
      for (Index m = first; m < first + lanes; ++m) {
        const Mortar sides = m < count ? mesh_.mortars[m] : Mortar{};
        const Index face = sides.parts[part];
        mortar_links_.push_back(
            {face == no_face ? layout_.zeros() : layout_.of_face(face).first, sides.orientation});
        waits = waits || mesh_.is_ghost(face) || mesh_.is_ghost(sides.coarse);
      }
    }
    (waits ? mortar_phases_.outer : mortar_phases_.inner).push_back(first / lanes);
    mortars_.push_back(batch);
  });
}

Link Discretisation::link_for(Index face, Boundary boundary, bool& waits) {
  using Kind = Across::Kind;
  const Across& across = mesh_.across[face];
  if (across.kind == Kind::same) {
    waits = waits || mesh_.is_ghost(across.number);
    return {layout_.of_face(across.number).first, across.orientation};
  }
  if (across.kind != Kind::boundary)
    waits = waits || std::ranges::binary_search(mortar_phases_.outer, across.number / op_.lanes);
  if (across.kind == Kind::coarser)
    return {layout_.mortar_outgoing(across.number, across.part), across.orientation};
  if (across.kind == Kind::finer) {
    coarse_faces_.push_back({static_cast<int>(face / faces % op_.lanes),
                             static_cast<int>(face % faces), layout_.mortar_state(across.number),
                             layout_.mortar_rates(across.number)});
  } else if (boundary == Boundary::exact) {
    const std::vector<Point> positions = node_positions(problem_, mesh_.elements[face / faces]);
    ExactFace& exact = exact_faces_.emplace_back(ExactFace{face, layout_.add_single_face()});
    for (Index a = 0; a < op_.face_size(); ++a)
      exact.positions.push_back(positions[op_.face_nodes[face % faces * op_.face_size() + a]]);
    return {exact.offset};
  }
  return {layout_.zeros()};
}

void Discretisation::add_faces(const FaceTable& table) {
  using Couplings = std::array<Nodal, faces>;
  const Index lanes = op_.lanes;
  const std::vector<Boundary> boundaries = boundary_kinds(problem_, mesh_, extent_.faces_of_patch);
  const auto make = [&](Index e, const Medium& /*medium*/) {
    Couplings couplings;
    for (Index face = e * faces; face < (e + 1) * faces; ++face)
      couplings[face % faces] = table.couplings(face, boundaries[face]);
    return couplings;
  };
  in_batches<Couplings>(problem_, mesh_.size(), lanes, make, [&](Index first, auto couplings) {
    Batch& batch = batches_[first / lanes];
    bool waits = false;
    batch.first_coarse = std::ssize(coarse_faces_);
    for (int side = 0; side < faces; ++side) {
      batch.couplings[side] = pool_.interleave(
          lanes, op_.face_size(), [&](Index lane) -> auto& { return couplings(lane)[side]; });
      for (Index e = first; e < first + lanes; ++e) {
        const Index face = e * faces + side;
        links_.push_back(e < mesh_.size() ? link_for(face, boundaries[face], waits)
                                          : Link{layout_.zeros()});
      }
    }
    batch.end_coarse = std::ssize(coarse_faces_);
    (waits ? element_phases_.outer : element_phases_.inner).push_back(first / lanes);
  });
}

}  // namespace ridgepoint::dg
