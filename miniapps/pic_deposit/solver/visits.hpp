// Runs a variant on the host: gives each tile its fields, shares the tiles among the threads, and
// sums what they have deposited.
#pragma once

#include "miniapps/pic_deposit/solver/plasma.hpp"

namespace ridgepoint::pic {

/// A visit that has neither particles nor grids yet.
template <class T>
Visit<T> blank_visit(const Problem& problem) {
  const Point courant = problem.config.courant();
  return {.order = problem.config.order,
          .courant = {T(courant[0]), T(courant[1]), T(courant[2])},
          .lattice = problem.partition.tile_lattice};
}

/// What a pass over the particles is to do. The grids are the subdomain's.
template <class T>
struct Pass {
  Deposit scheme = Deposit::esirkepov;
  Stages stages;
  const T* fields = nullptr;
  Grid<T> sources;
  bool adds = false;  ///< to what the sources hold; otherwise they are cleared first
};

/// Defined for float and double. Its calls are collective, because tiles may be lent.
template <class T>
class Visits {
 public:
  explicit Visits(const Problem& problem);

  void run(Plasma<T>& plasma, const Pass<T>& pass);

  /// Calls `task(visit, tile)` on the threads for each tile that has particles, with its fields.
  void with_fields(const char* label, Plasma<T>& plasma, const T* fields,
                   const std::function<void(const Visit<T>&, Index)>& task);

 private:
  struct Piece;

  void copy_fields(const T* fields, const Tile<T>& tile, T* copy) const;
  [[nodiscard]] Visit<T> visit_of(const Piece& piece, const T* fields, int worker);
  void run(Plasma<T>& plasma, const Pass<T>& pass, const Piece& piece, int worker);
  [[nodiscard]] bool goes_in_place(const Tile<T>& tile) const;
  void run_in_place(Plasma<T>& plasma, const Pass<T>& pass, Tile<T>& tile, int worker);
  void run_in_place(Plasma<T>& plasma, const Pass<T>& pass);
  void run_with_grids(Plasma<T>& plasma, const Pass<T>& pass);
  void add_tiles(Plasma<T>& plasma, const Pass<T>& pass) const;

  const Problem& problem_;
  std::vector<Tile<T>*> in_place_;     ///< those of this pass that wait for their turn
  std::vector<Cell> subdomain_cells_;  ///< for each node of a tile, as if that lay in the corner
  std::vector<Scratch> tile_fields_;   ///< for each thread
};

}  // namespace ridgepoint::pic
