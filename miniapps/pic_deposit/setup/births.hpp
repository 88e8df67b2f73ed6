// Turns the deck's species into particles as the kernels store them.
#pragma once

#include "common/parallel/threads.hpp"
#include "miniapps/pic_deposit/exchange/migrant.hpp"
#include "miniapps/pic_deposit/setup/population.hpp"

namespace ridgepoint::pic {

/// A particle of a species that is born in the stored cell `index`. At an even order, its home may
/// be the next cell. Defined for float and double.
template <class T>
Migrant<T> as_stored(const Config& config, Index species, const Newborn& born, Index3 index);

/// For the species that have a density. Defined for float and double.
template <class T>
class Births {
 public:
  Births(const Config& config, const FileValues& files)
      : config_(config), files_(files), populations_(thread_count()) {}

  /// Calls `visit(species, n, born, index)` for the particles of some stored cells, which are still
  /// at rest. Only mobile or only immobile species are taken. `worker` is the calling thread.
  template <class Visit>
  void for_each_place(const Ring& ring, const Box& cells, bool immobile, int worker, Visit visit) {
    const std::vector<Population>& populations = populations_of(worker);
    for_each_point(cells, [&](const Index3& index) {
      Index3 cell = ring.place(index);
      cell[0] += ring.shift;
      for (Index s = 0; s < std::ssize(config_.species); ++s) {
        const Species& species = config_.species[s];
        for (Index n = 0; species.immobile == immobile && n < species.per_cell; ++n) {
          Newborn born = populations[s].placed(cell, n);
          if (born.weight > 0) visit(s, n, born, index);
        }
      }
    });
  }

  /// Likewise, with `visit(particle)` for each when it is complete.
  template <class Visit>
  void for_each(const Ring& ring, const Box& cells, bool immobile, int worker, Visit visit) {
    for_each_place(ring, cells, immobile, worker,
                   [&](Index s, Index n, Newborn& born, const Index3& index) {
                     populations_[worker][s].set_in_motion(born, n);
                     visit(as_stored<T>(config_, s, born, index));
                   });
  }

  /// The mobile particles of cells that enter a window and the immobile ones, made on all threads.
  /// A beam's are left out, as they have moved on long before.
  std::array<std::vector<Migrant<T>>, 2> of_cells(const Ring& ring, const Box& cells);

 private:
  const std::vector<Population>& populations_of(int worker);

  const Config& config_;
  const FileValues& files_;
  std::vector<std::vector<Population>> populations_;  ///< for each thread
};

}  // namespace ridgepoint::pic
