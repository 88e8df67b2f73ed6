#include "miniapps/dg_octree/solver/sources.hpp"

#include "common/base/ricker.hpp"
#include "common/parallel/loops.hpp"
#include "miniapps/dg_octree/solver/probe.hpp"
#include "miniapps/dg_octree/solver/runge_kutta.hpp"

namespace ridgepoint::dg {

/// A point source acts on the first unknowns, whose inverse mass is the first.
Sources::Sources(const Problem& problem, const Mesh& mesh, const Discretisation& discretisation) {
  std::vector<double> slopes;
  for (const Probe& probe : own_probes(problem.basis, mesh, problem.sources)) {
    const Source& source = problem.config.sources[probe.number];
    double square = 0;
    for (Index node = 0; node < problem.basis.nodes(); ++node) {
      const double inverse_mass =
          discretisation.op().inverse_masses(probe.element, node)[0] / problem.basis.weight(node);
      for (int c = 0; c < problem.sizes.unknowns; ++c) {
        const double share = c < problem.sizes.waves ? probe.weights[node] * source.strength[c] : 0;
        slopes.push_back(share * inverse_mass);
        square += share * share * inverse_mass;
      }
    }
    forcings_.push_back({probe.element, source.frequency, source.delay, std::sqrt(square)});
  }
  on_device_ = copy_to_device("forcings", forcings_);
  slopes_ = copy_to_device("slopes", slopes);
}

/// Sources may share an element, so each thread takes its own values of all of them in turn.
void Sources::add(double time, double dt, const ElementValues& change) const {
  const DeviceView<Forcing> forcings = on_device_;
  const DeviceView<double> slopes = slopes_;
  const Index count = std::ssize(forcings_);
  const Index threads = is_gpu_build ? change.size : 1;
  parallel_range(
      "sources", count > 0 ? threads : 0, KOKKOS_LAMBDA(Index thread) {
        for (Index f = 0; f < count; ++f) {
          const double amount = dt * ricker(forcings(f).frequency, time - forcings(f).delay);
          const Lane values = change[forcings(f).element];
          for (Index n = thread; n < values.count; n += threads)
            values[n] += amount * slopes(f * values.count + n);
        }
      });
}

double Sources::supply(double time, double dt) const {
  double sum = 0;
  for (const Forcing& forcing : forcings_) {
    double most = 0;
    for (const RungeKuttaStage& each : runge_kutta)
      most =
          std::max(most, std::abs(ricker(forcing.frequency, time + each.c * dt - forcing.delay)));
    sum += dt * most * forcing.norm;
  }
  return sum;
}

}  // namespace ridgepoint::dg
