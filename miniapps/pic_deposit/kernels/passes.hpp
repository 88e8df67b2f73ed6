// A step as three passes over the particles, one particle at a time, with nothing that a GPU lacks.
#pragma once

#include "miniapps/pic_deposit/kernels/footprint.hpp"
#include "miniapps/pic_deposit/kernels/gather.hpp"
#include "miniapps/pic_deposit/kernels/variant.hpp"

namespace ridgepoint::pic {

/// What one pass leaves for the next.
template <class T>
struct Handover {
  FieldsAtParticle<T> gathered;
  Vector<T> end;  ///< the offset after the move, still from the old home cell
};

inline Index handover_bytes(const Load& load) {
  return load.particles * (field_components + 3) * load.number_bytes;
}

/// `Loop` says how the particles are gone through (`for_each`), and how a source is added to
/// (`add`).
template <class Loop, int order, class T>
void gather_pass(const Visit<T>& visit, Handover<T>* handover) {
  Loop::for_each(
      "gather", visit.count, KOKKOS_LAMBDA(Index n) {
        handover[n].gathered =
            gather<order>(visit.fields, visit.lattice, visit.cells[n], visit.particles[n].offset);
      });
}

template <class Loop, class T>
void push_pass(const Visit<T>& visit, Handover<T>* handover) {
  Loop::for_each(
      "push", visit.count, KOKKOS_LAMBDA(Index n) {
        Particle<T>& particle = visit.particles[n];
        if (visit.stages.push)
          particle.momentum = boris(particle.momentum, handover[n].gathered, particle.response);
        handover[n].end = moved(particle.offset, particle.momentum, visit.courant);
      });
}

/// Gives a particle the home cell that it has moved to.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void settle(const Vector<T>& end, const Lattice& lattice,
                                        Particle<T>& particle, Cell& cell) {
  const Rehomed<T> x(end[0]);
  const Rehomed<T> y(end[1]);
  const Rehomed<T> z(end[2]);
  particle.offset = {x.offset, y.offset, z.offset};
  cell += static_cast<Cell>(lattice.step(Index(x.cells()), Index(y.cells()), Index(z.cells())));
}

/// The last pass also completes the move, because the deposit needs both of its ends.
template <class Loop, Deposit scheme, int order, class T>
void deposit_pass(const Visit<T>& visit, const Handover<T>* handover) {
  using Print = Footprint<scheme, order, true>;
  Loop::for_each(
      "deposit", visit.count, KOKKOS_LAMBDA(Index n) {
        Particle<T>& particle = visit.particles[n];
        const auto axes = Print::axes(particle.offset, handover[n].end, particle.charge);
        const Index first =
            visit.cells[n] + visit.lattice.step(Print::start + Index(axes[0].shift),
                                                Print::start + Index(axes[1].shift),
                                                Print::start + Index(axes[2].shift));
        Print::for_each_term(axes, [&](int component, const std::array<int, 3>& at, T a, T b) {
          const Index node = first + visit.lattice.step(at[0], at[1], at[2]);
          Loop::add(visit.sources[node * source_width + component], a * b);
        });
        if (visit.stages.push) settle(handover[n].end, visit.lattice, particle, visit.cells[n]);
      });
}

template <class Loop, class T>
void run_passes(const Visit<T>& visit) {
  auto* const handover = reinterpret_cast<Handover<T>*>(visit.scratch);
  if (visit.stages.gather)
    with_order(visit.order, [&]<int order> { gather_pass<Loop, order>(visit, handover); });
  if (!visit.stages.deposit) return;
  push_pass<Loop>(visit, handover);
  with_scheme(visit.scheme, visit.order, [&]<Deposit scheme, int order> {
    deposit_pass<Loop, scheme, order>(visit, handover);
  });
}

}  // namespace ridgepoint::pic
