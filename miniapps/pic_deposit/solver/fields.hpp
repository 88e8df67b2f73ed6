// A rank's fields and sources, and one step of Maxwell's equations with all that drives them.
#pragma once

#include <memory>

#include "miniapps/pic_deposit/exchange/guards.hpp"
#include "miniapps/pic_deposit/solver/antenna.hpp"
#include "miniapps/pic_deposit/solver/layers.hpp"
#include "miniapps/pic_deposit/solver/spectral.hpp"

namespace ridgepoint::pic {

/// Defined for float and double. Between calls, the fields' guards are filled.
template <class T>
class Fields {
 public:
  /// All zero. The problem must outlive them.
  explicit Fields(const Problem& problem);

  /// The subdomain, as its grids count.
  [[nodiscard]] Box nodes() const { return box_of(problem_.partition.own.extents()); }

  // On the device. The sources are the flows of the last step.
  [[nodiscard]] Grid<T> grid() const {
    return {values_.device.data(), problem_.partition.lattice, field_width};
  }
  [[nodiscard]] Grid<T> sources() const {
    return {sources_.device.data(), problem_.partition.lattice, source_width};
  }

  // Each call makes a fresh copy.
  [[nodiscard]] Grid<T> on_host() const;
  [[nodiscard]] Grid<T> sources_on_host() const;

  /// For each of nodes(), the fixed charges: what div E - rho / eps0 should be, in V/m^2.
  [[nodiscard]] const Mirrored<double>& background() const { return background_; }
  [[nodiscard]] const Layers<T>& layers() const { return layers_; }

  /// For each of nodes(), from a source grid that collect() has completed. In V/m^2.
  [[nodiscard]] DeviceView<double> density(const Grid<T>& sources, Index step) const;

  // In J, and for this rank's part.
  /// Of E and of B, at some of the ring's places.
  [[nodiscard]] std::array<double, 2> energies(const Ring& ring, const Box& places) const;
  /// What leaves through the open faces, and what the antennas give, in the length of a step.
  [[nodiscard]] double outflow(const Ring& ring) const;
  [[nodiscard]] double antenna_work(Index step) const;

  // All below are collective.

  /// After on_host() has been written to.
  void put();
  void fill_guards();

  /// Takes the fields as static ones in free space, and makes the layers hold them so.
  void settle_layers();

  /// Fills the guards of a grid like the sources, on the device.
  void fill_guards(const Grid<T>& like_sources);

  /// Filters what has been deposited, and adds its guards to the nodes that they stand for.
  void collect(const Grid<T>& deposited);

  /// The step that ends with this `number`.
  void advance(Index number);

  /// Of E, by the solver's own derivative, for each of nodes(). In V/m^2.
  [[nodiscard]] DeviceView<double> divergence();

 private:
  [[nodiscard]] MaxwellStep<T> blank_step() const;
  [[nodiscard]] Box gathered_nodes() const;
  [[nodiscard]] Box inner_nodes() const;

  const Problem& problem_;
  Mirrored<T> values_;
  Mirrored<T> sources_;
  Mirrored<double> background_;
  Guards<T> field_guards_;
  Guards<T> source_guards_;
  Layers<T> layers_;
  std::vector<Antenna<T>> antennas_;
  std::unique_ptr<Spectral> spectral_;
};

}  // namespace ridgepoint::pic
