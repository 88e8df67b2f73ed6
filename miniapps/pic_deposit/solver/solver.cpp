#include "miniapps/pic_deposit/solver/solver.hpp"

namespace ridgepoint::pic {

template <class T>
Solver<T>::Solver(const Problem& problem) : problem_(problem), fields_(problem), visits_(problem) {
  sets_.emplace_back(problem, true);
  if (std::ranges::any_of(problem.config.species, &Species::immobile))
    sets_.emplace_back(problem, false);
  if (!problem.config.window_start) return;
  window_ = std::make_unique<Window<T>>(problem, no_files_, fields_);
  births_ = std::make_unique<Births<T>>(problem.config, no_files_);
}

template <class T>
Index Solver<T>::particle_count() const {
  Index count = 0;
  for (const ParticleSet<T>& set : sets_) count += set.count();
  return count;
}

template <class T>
Ledger Solver<T>::ledger() const {
  Ledger all;
  if (problem_.config.is_closed()) return all;
  for (const auto member : Ledger::members) all.*member = problem_.comm.sum(ledger_.*member);
  return all;
}

template <class T>
void Solver<T>::resume(Index steps_taken, const Ledger& ledger) {
  steps_taken_ = steps_taken;
  ledger_ = problem_.comm.is_root() ? ledger : Ledger{};
}

template <class T>
void Solver<T>::insert(std::span<const Migrant<T>> particles) {
  const auto is_immobile = [&](const Migrant<T>& each) {
    return each.species != departed && problem_.config.species[each.species].immobile;
  };
  for (ParticleSet<T>& set : sets_) {
    Messages<Migrant<T>> messages;
    for (const Migrant<T>& each : particles) {
      if (is_immobile(each) == (&set != &mobile()))
        messages[problem_.partition.ranks.owner(each.home())].push_back(each);
    }
    set.on_host().insert(joined(sparse_exchange(problem_.comm, messages)));
    set.balance();
  }
}

template <class T>
void Solver<T>::step() {
  const Config& config = problem_.config;
  const Ring before = ring();
  const Ring after = config.ring(steps_taken_ + 1);
  const bool shifts = after.shift > before.shift;
  if (after.is_moving && !before.is_moving) start_window(*window_);

  const Stages stages{.gather = config.only == Only::step || config.only == Only::gather,
                      .push = config.only == Only::step,
                      .deposit = config.only != Only::gather};
  pushes_ += static_cast<double>(mobile().count());
  mobile().visit(visits_, {config.only == Only::charge ? Deposit::charge : config.deposit, stages,
                           fields_.grid().values, fields_.sources()});
  if (shifts) take_in(*window_, before);
  if (stages.deposit) {
    const Region region("collect");
    fields_.collect(fields_.sources());
    if (shifts) window_->neutralise(before);
  }
  ++steps_taken_;
  if (!stages.push) return;

  for (ParticleSet<T>& set : sets_) {
    if (&set == &mobile() || shifts) set.migrate();
  }
  fields_.advance(steps_taken_);
  if (!config.is_closed()) count_field_energy(before);
  if (config.has_open_axis()) absorb(Absorber(config, after), shifts);
  for (ParticleSet<T>& set : sets_) {
    if (&set == &mobile() || shifts) set.balance();
  }
  if (problem_.variant.sorted && config.sort_every > 0 && steps_taken_ % config.sort_every == 0)
    mobile().sort();
}

template <class T>
void Solver<T>::start_window(Window<T>& window) {
  const Region region("window");
  absorb(Absorber(problem_.config, ring(), true), false);
  window.start(charge_density());
}

/// The plane of cells that enters at the front.
template <class T>
void Solver<T>::take_in(Window<T>& window, const Ring& ring) {
  const Region region("window");
  const Config& config = problem_.config;
  const Box& own = problem_.partition.own;
  std::array<std::vector<Migrant<T>>, 2> entering;  // mobile and immobile
  problem_.comm.together([&] {
    window.move_wall(ring);
    const Box front = box_of(config.cells).with(0, config.cells[0], config.cells[0] + 1);
    for (const Box& piece : ring.pieces(own, front))
      entering = births_->of_cells(ring, piece.relative_to(minus({}, own.lo)));
  });
  double energy = 0;
  for (std::size_t n = 0; n < sets_.size(); ++n) {
    window.deposit(entering[n]);
    sets_[n].add(entering[n]);
    ledger_.particles_entered += static_cast<double>(entering[n].size());
    for (const Migrant<T>& each : entering[n]) {
      const Particle<T> particle = each.particle();
      energy += kinetic_term<T>(particle.momentum, particle.charge, particle.response);
    }
  }
  ledger_.energy_entered += config.kinetic_unit() * energy;
}

template <class T>
void Solver<T>::absorb(const Absorber& absorber, bool immobile_too) {
  for (ParticleSet<T>& set : sets_) {
    if (&set != &mobile() && !immobile_too) continue;
    const auto [departures, erasures, energy] = set.absorb(absorber);
    ledger_.particles_departed += departures;
    ledger_.particles_erased += erasures;
    ledger_.energy_left += problem_.config.kinetic_unit() * energy;
  }
}

/// For the step that has just been taken from the ring `before`.
template <class T>
void Solver<T>::count_field_energy(const Ring& before) {
  const Region region("ledger");
  ledger_.energy_entered += fields_.antenna_work(steps_taken_);
  ledger_.energy_left += fields_.outflow(before);
  if (ring().shift == before.shift) return;
  for (const Index place : {Index{0}, before.cells[0]}) {
    const auto [electric, magnetic] =
        fields_.energies(before, box_of(before.cells).with(0, place, place + 1));
    ledger_.energy_left += (place == 0 ? 1 : -1) * (electric + magnetic);
  }
}

template <class T>
void Solver<T>::with_fields(const char* label,
                            const std::function<void(const Visit<T>&, Index)>& task) {
  visits_.with_fields(label, mobile().on_host(), fields_.on_host().values, task);
}

template <class T>
DeviceView<double> Solver<T>::charge_density() {
  const Region region("charge");
  const auto values = zeroed_view<T>("charge", problem_.partition.lattice.size * source_width);
  const Grid<T> grid{values.data(), problem_.partition.lattice, source_width};
  for (ParticleSet<T>& set : sets_)
    set.visit(
        visits_,
        {Deposit::charge, {.gather = false, .push = false}, nullptr, grid, &set != &mobile()});
  fields_.collect(grid);
  return fields_.density(grid, steps_taken_);
}

template class Solver<float>;
template class Solver<double>;

}  // namespace ridgepoint::pic
