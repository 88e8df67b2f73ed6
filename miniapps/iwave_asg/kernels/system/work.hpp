// The flops and bytes of a System's sweep, by the conventions of ../work.hpp. A division is one
// flop. The special stencils, the free surface and the sponge are not counted.
#pragma once

#include <set>

#include "miniapps/iwave_asg/kernels/system/update.hpp"
#include "miniapps/iwave_asg/kernels/work.hpp"

namespace ridgepoint::iwave {

/// For one point outside the layers.
constexpr int flops_per_point(Law law, int terms, int radius, int mechanisms) {
  const int differences = terms * (3 * radius - 2);
  const int sum = 2 * terms - 1;
  const bool lossy = mechanisms > 0;
  const int relaxation = 5 * mechanisms;
  switch (law) {
    case Law::momentum:
      return differences + sum + 3;
    case Law::pressure:
      return differences + sum + 2 + (lossy ? 1 + relaxation : 0);
    case Law::normal_stress:
      return differences + terms + 13 + (lossy ? 1 + 3 * (3 + relaxation) : 0);
    case Law::shear_stress:
      break;
  }
  return differences + sum + 6 + (lossy ? 5 + relaxation : 0);
}

/// The numbers of arrays that some half steps read, and that they write.
template <class Real>
std::pair<Index, Index> arrays_used(const System<Real>& system,
                                    std::initializer_list<Half> halves) {
  std::set<const Real*> read;
  Index written = 0;
  for (const Half half : halves) {
    for (const Update<Real>& u : system.updates(half)) {
      read.insert({u.buoyancy.values, u.shear_compliance.values, u.shear_loss.values, u.modulus,
                   u.modulus_loss});
      for (int n = 0; n < u.term_count; ++n) read.insert(u.terms[n].field);
      for (int n = 0; n < targets_of(u.law); ++n) {
        read.insert(u.targets[n]);
        for (int l = 0; l < u.relaxation.mechanisms; ++l) read.insert(u.relaxation.memory[n][l]);
        written += 1 + u.relaxation.mechanisms;
      }
    }
  }
  read.erase(nullptr);
  return {std::ssize(read), written};
}

/// Counts the work of any sweep of one system.
template <class Real>
class SystemWork {
 public:
  explicit SystemWork(const System<Real>& system) : system_(system) {
    const auto values = [&](std::initializer_list<Half> halves) {
      const auto [read, written] = arrays_used(system, halves);
      return read + written;
    };
    values_ = {values({Half::velocity}), values({Half::pressure}),
               values({Half::velocity, Half::pressure})};
  }

  Work operator()(const Sweep& sweep) const {
    Index flops = 0;
    Index values =
        values_[sweep.stages() > 1 ? 2 : static_cast<int>(sweep.first)] * sweep.boxes[0].size();
    for (Index stage = 0; stage < sweep.stages(); ++stage) {
      const Box& box = sweep.boxes[stage];
      for (const Update<Real>& u : system_.updates(sweep.half(stage))) {
        flops +=
            flops_per_point(u.law, u.term_count, u.radius, u.relaxation.mechanisms) * box.size();
        for (int n = 0; n < u.term_count; ++n) {
          const Term<Real>& term = u.terms[n];
          const Index in_layers =
              box.size() - box.clipped(term.axis, term.slots.low_end, term.slots.high_begin).size();
          flops += flops_per_layer_point * in_layers;
          if (stage < 2) values += 2 * in_layers;
        }
      }
    }
    return {static_cast<double>(flops), static_cast<double>(values) * sizeof(Real)};
  }

 private:
  const System<Real>& system_;
  std::array<Index, 3> values_{};  ///< moved for each point by either half step, and by both
};

}  // namespace ridgepoint::iwave
