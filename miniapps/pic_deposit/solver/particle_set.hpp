// A rank's mobile or immobile particles, wherever the variant keeps them: in tiles on the host, or
// in one array on the device, of which a single tile is the mirror.
#pragma once

#include <memory>

#include "miniapps/pic_deposit/solver/device_plasma.hpp"
#include "miniapps/pic_deposit/solver/visits.hpp"

namespace ridgepoint::pic {

/// Defined for float and double.
template <class T>
class ParticleSet {
 public:
  ParticleSet(const Problem& problem, bool pushed);

  [[nodiscard]] Index count() const;
  [[nodiscard]] Index plans() const { return plasma_.plans(); }

  /// For set-up and output. What is changed there goes back to the device before the next kernel.
  [[nodiscard]] Plasma<T>& on_host();
  [[nodiscard]] const Plasma<T>& on_host() const;

  /// Null if the variant works on the host.
  [[nodiscard]] const Particles<T>* on_device() const;

  /// Particles whose cells are the subdomain's, or its guards. They wait for migrate().
  void add(std::span<const Migrant<T>> particles);
  Losses absorb(const Absorber& absorber);
  void sort();

  // All below are collective.
  void visit(Visits<T>& visits, const Pass<T>& pass);
  void migrate();
  void balance();
  /// After particles have been added on the host whose cells may be guards.
  void rehome();

 private:
  DevicePlasma<T>& device_plasma() const;

  const Problem& problem_;
  mutable Plasma<T> plasma_;
  std::unique_ptr<DevicePlasma<T>> device_plasma_;
  enum class Newest { host, device, both };
  mutable Newest newest_ = Newest::host;  ///< of the two copies
};

}  // namespace ridgepoint::pic
