// A rank's fields and particles, and one step of them.
#pragma once

#include <deque>

#include "miniapps/pic_deposit/setup/births.hpp"
#include "miniapps/pic_deposit/solver/particle_set.hpp"
#include "miniapps/pic_deposit/solver/window.hpp"

namespace ridgepoint::pic {

/// What has crossed the box's faces since step 0, or has come from its antennas.
struct Ledger {
  double particles_entered = 0;
  double particles_departed = 0;
  double particles_erased = 0;  ///< the others that have departed are still stored
  double energy_entered = 0;    ///< J, from antennas and with fresh particles
  double energy_left = 0;       ///< J; for the fields, what goes out less what comes in

  static constexpr std::array members{&Ledger::particles_entered, &Ledger::particles_departed,
                                      &Ledger::particles_erased, &Ledger::energy_entered,
                                      &Ledger::energy_left};
};

/// Defined for float and double.
template <class T>
class Solver {
 public:
  /// With no particles and no fields. The problem must outlive it.
  explicit Solver(const Problem& problem);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] Index steps_taken() const { return steps_taken_; }
  [[nodiscard]] Ring ring() const { return problem_.config.ring(steps_taken_); }

  /// The subdomain, and its parts that lie in the box, as its grids count.
  [[nodiscard]] Box nodes() const { return fields_.nodes(); }
  [[nodiscard]] std::vector<Box> nodes_inside() const {
    return ring().pieces(problem_.partition.own, box_of(problem_.config.cells));
  }

  [[nodiscard]] Fields<T>& fields() { return fields_; }
  [[nodiscard]] const Fields<T>& fields() const { return fields_; }

  /// The mobile particles, and then the immobile ones if the deck has any. Those cost no push.
  [[nodiscard]] std::deque<ParticleSet<T>>& sets() { return sets_; }
  [[nodiscard]] const std::deque<ParticleSet<T>>& sets() const { return sets_; }
  [[nodiscard]] ParticleSet<T>& mobile() { return sets_.front(); }
  [[nodiscard]] const ParticleSet<T>& mobile() const { return sets_.front(); }

  /// Those that this rank stores, departed ones too.
  [[nodiscard]] Index particle_count() const;
  /// By this rank, since it was made.
  [[nodiscard]] double pushes() const { return pushes_; }

  /// Calls `task(tile, n)` for each of them, in the host's memory.
  template <class Task>
  void for_each_particle(Task task) const {
    for (const ParticleSet<T>& set : sets_) {
      for (const Tile<T>& tile : set.on_host().tiles()) {
        for (Index n = 0; n < tile.size(); ++n) task(tile, n);
      }
    }
  }

  // All below are collective.

  /// Of all ranks.
  [[nodiscard]] Ledger ledger() const;

  /// For a state that has been restored.
  void resume(Index steps_taken, const Ledger& ledger);

  /// For particles of any cells.
  void insert(std::span<const Migrant<T>> particles);

  void step();

  /// Calls `task(visit, tile)` on the host's threads for each tile that has mobile particles, with
  /// its fields.
  void with_fields(const char* label, const std::function<void(const Visit<T>&, Index)>& task);

  /// rho / eps0 of the particles and antennas, for each of nodes(), in V/m^2.
  [[nodiscard]] DeviceView<double> charge_density();

 private:
  void start_window(Window<T>& window);
  void take_in(Window<T>& window, const Ring& ring);
  void absorb(const Absorber& absorber, bool immobile_too);
  void count_field_energy(const Ring& before);

  const Problem& problem_;
  Fields<T> fields_;
  std::deque<ParticleSet<T>> sets_;
  Visits<T> visits_;
  FileValues no_files_;
  std::unique_ptr<Window<T>> window_;
  std::unique_ptr<Births<T>> births_;
  Index steps_taken_ = 0;
  Ledger ledger_;  ///< this rank's part
  double pushes_ = 0;
};

}  // namespace ridgepoint::pic
