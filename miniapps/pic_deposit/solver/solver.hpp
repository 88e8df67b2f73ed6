// A rank's fields and particles, and one step of them.
#pragma once

#include <memory>

#include "miniapps/pic_deposit/exchange/guards.hpp"
#include "miniapps/pic_deposit/solver/device_plasma.hpp"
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
  [[nodiscard]] Index particle_count() const;

  /// The particles in the host's memory, for set-up and output. What is changed there goes back to
  /// the device before the next kernel.
  [[nodiscard]] Plasma<T>& plasma();
  [[nodiscard]] const Plasma<T>& plasma() const;

  /// Null if the variant works on the host.
  [[nodiscard]] const Particles<T>* particles_on_device() const;

  // On the device. The sources are the flows of the last step.
  [[nodiscard]] Grid<T> fields() const {
    return {fields_.device.data(), problem_.partition.lattice, field_width};
  }
  [[nodiscard]] Grid<T> sources() const {
    return {sources_.device.data(), problem_.partition.lattice, source_width};
  }

  // Each call makes a fresh copy.
  [[nodiscard]] Grid<T> fields_on_host() const;
  [[nodiscard]] Grid<T> sources_on_host() const;

  /// The subdomain, as its grids count.
  [[nodiscard]] Box nodes() const { return box_of(problem_.partition.own.extents()); }

  // All below are collective.

  /// `number` counts from 1.
  void step(Index number);

  /// After fields_on_host() have been written to.
  void put_fields();

  /// After particles have been added whose cells may be guards.
  void rehome();

  /// Calls `task(visit, tile)` on the host's threads for each tile that has particles, with its
  /// fields.
  void with_fields(const char* label, const std::function<void(const Visit<T>&, Index)>& task);

  // For each of nodes(), in V/m^2.
  [[nodiscard]] DeviceView<double> charge_density();  ///< rho / eps0
  [[nodiscard]] DeviceView<double> divergence();      ///< of E, by the solver's own derivative

 private:
  [[nodiscard]] Visit<T> blank_visit() const;
  DevicePlasma<T>& device_plasma() const;
  void visit_particles(Deposit scheme, const Stages& stages, const Grid<T>& sources);
  void visit_tiles(Deposit scheme, const Stages& stages, const Grid<T>& sources);
  void with_visit(Tile<T>& tile, int worker, const T* fields,
                  const std::function<void(Visit<T>&)>& task);
  void collect_sources(const Grid<T>& sources);
  void add_tiles(const Grid<T>& sources);
  void fill_guards();
  void advance_fields();

  const Problem& problem_;
  Mirrored<T> fields_;
  Mirrored<T> sources_;
  Guards<T> field_guards_;
  Guards<T> source_guards_;
  mutable Plasma<T> plasma_;
  std::unique_ptr<DevicePlasma<T>> device_plasma_;
  enum class Newest { host, device, both };
  mutable Newest newest_ = Newest::host;  ///< of the two copies of the particles
  std::vector<Scratch> tile_fields_;      ///< for each thread
  std::unique_ptr<Spectral> spectral_;
};

}  // namespace ridgepoint::pic
