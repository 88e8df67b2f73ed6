#include "miniapps/dg_octree/solver/exact_boundary.hpp"

#include "common/parallel/loops.hpp"
#include "miniapps/dg_octree/kernels/access.hpp"
#include "miniapps/dg_octree/setup/solutions.hpp"

namespace ridgepoint::dg {

ExactBoundary::ExactBoundary(const Problem& problem, const Discretisation& discretisation)
    : problem_(problem), discretisation_(discretisation) {
  std::vector<Index> offsets;
  for (const ExactFace& face : discretisation.exact_faces()) offsets.push_back(face.offset);
  offsets_ = copy_to_device("exact faces", offsets);
  waves_ = Mirrored(device_view<double>(
      "exact waves", std::ssize(offsets) * discretisation.op().face_size() * problem.sizes.waves));
}

void ExactBoundary::put_waves(double time, double* traces) const {
  const std::span exact = discretisation_.exact_faces();
  if (exact.empty()) return;
  const Region region("boundary");
  const Operator& op = discretisation_.op();
  const Index lanes = op.lanes;
  specialise(op.equation, [&]<class Eq> {
    for_each_with<Solution>(problem_, std::ssize(exact), [&](Index n, const Solution& solution) {
      const Index element = exact[n].face / faces;
      const auto face = static_cast<int>(exact[n].face % faces);
      const Batch& batch = op.batches[element / lanes];
      for (Index a = 0; a < op.face_size(); ++a) {
        const Index node = op.face_nodes[face * op.face_size() + a];
        const auto wave = Eq::outgoing(
            load<double, Eq::sizes.unknowns>(solution.at(exact[n].positions[a], time).data()),
            negated(outward_normal<Eq>(batch, face, node, element % lanes, lanes)),
            load<double, Eq::sizes.couplings>(batch.couplings[face].at(a) + element % lanes,
                                              lanes));
        store(wave, waves_.host.data() + (n * op.face_size() + a) * Eq::sizes.waves);
      }
    });
  });
  waves_.to_device();
  const DeviceView<double> waves = waves_.device;
  const DeviceView<Index> offsets = offsets_;
  const Index size = op.face_size() * problem_.sizes.waves;
  parallel_range(
      "boundary", std::ssize(waves),
      KOKKOS_LAMBDA(Index n) { traces[offsets(n / size) + n % size * lanes] = waves(n); });
}

}  // namespace ridgepoint::dg
