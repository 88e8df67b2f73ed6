// A rank's fields and particles, and one step of them.
#pragma once

#include <memory>

#include "common/parallel/buffer.hpp"
#include "miniapps/pic_deposit/exchange/guards.hpp"
#include "miniapps/pic_deposit/solver/plasma.hpp"
#include "miniapps/pic_deposit/solver/spectral.hpp"

namespace ridgepoint::pic {

/// Defined for float and double. Between calls, the fields' guards are filled.
template <class T>
class Solver {
 public:
  /// With no particles and no fields. The problem must outlive it.
  explicit Solver(const Problem& problem);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] Plasma<T>& plasma() { return plasma_; }
  [[nodiscard]] const Plasma<T>& plasma() const { return plasma_; }
  [[nodiscard]] Grid<T> fields() const {
    return {fields_.data(), problem_.partition.lattice, field_width};
  }
  /// The flows of the last step.
  [[nodiscard]] Grid<T> sources() const {
    return {sources_.data(), problem_.partition.lattice, source_width};
  }
  /// The subdomain, as its grids count.
  [[nodiscard]] Box nodes() const { return box_of(problem_.partition.own.extents()); }

  // All below are collective.

  /// `number` counts from 1.
  void step(Index number);

  /// After the fields have been written to.
  void fill_guards();

  /// Calls `task(visit, tile)` in parallel for each tile that has particles, with its fields.
  void with_fields(const char* label, const std::function<void(const Visit<T>&, Index)>& task);

  // For each of nodes(), in V/m^2.
  [[nodiscard]] std::vector<double> charge_density();  ///< rho / eps0
  [[nodiscard]] std::vector<double> divergence();      ///< of E, by the solver's own derivative

 private:
  void visit_tiles(Deposit scheme, const Stages& stages, const Grid<T>& sources);
  void with_visit(Tile<T>& tile, int worker, bool needs_fields,
                  const std::function<void(Visit<T>&)>& task);
  void collect_sources(const Grid<T>& sources);
  void advance_fields();

  const Problem& problem_;
  Buffer<T> fields_;
  Buffer<T> sources_;
  Guards<T> field_guards_;
  Guards<T> source_guards_;
  Plasma<T> plasma_;
  std::vector<Scratch> tile_fields_;  ///< for each thread
  std::unique_ptr<Spectral> spectral_;
};

}  // namespace ridgepoint::pic
