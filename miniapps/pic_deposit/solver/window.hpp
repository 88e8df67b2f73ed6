// What a moving window does to the fields at its front.
//
// Two planes between the front margin and the back one are a wall, on which E is held at the
// deck's values. The wall moves with the window. The plane that it frees becomes the foremost of
// the front margin, with the deck's fields and the E_x that Gauss's law asks for.
#pragma once

#include "miniapps/pic_deposit/exchange/migrant.hpp"
#include "miniapps/pic_deposit/setup/sampler.hpp"
#include "miniapps/pic_deposit/solver/fields.hpp"

namespace ridgepoint::pic {

struct DeckNode;

/// Defined for float and double. `files` need not hold anything, as a window takes only formulas.
template <class T>
class Window {
 public:
  Window(const Problem& problem, const FileValues& files, Fields<T>& fields);

  /// Clears the front margin of what its layer has absorbed. The field of the particles that have
  /// left that way is led on to the wall. `density` is rho / eps0 without them. Collective.
  void start(const DeviceView<double>& density);

  /// Before the step that takes the window one cell on from `ring`. It throws if a formula fails.
  void move_wall(const Ring& ring);

  /// Deposits the charge of particles that are about to enter, in the sources' spare component.
  void deposit(std::span<const Migrant<T>> entering);

  /// Once the sources are collected, puts fixed charges in their places that cancel them. No field
  /// can be ahead of light, so whatever enters has to be neutral.
  void neutralise(const Ring& ring);

  // The steps of those, for the plane at a place along x. nvcc allows no kernel in a private
  // function.
  void hold_plane(const Ring& ring, Index place, bool clear_background);
  void release_plane(const Ring& ring, Index place);
  void restore_gauss_law(Index place, const DeviceView<double>& density);

 private:
  [[nodiscard]] DeviceView<DeckNode> deck_plane(const Ring& ring, Index place) const;
  [[nodiscard]] Box plane(Index i) const;

  const Problem& problem_;
  Fields<T>& fields_;
  std::vector<Sampler> samplers_;
};

}  // namespace ridgepoint::pic
