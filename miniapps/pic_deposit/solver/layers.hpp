// The perfectly matched layers in the margins of open axes.
//
// In a layer, a derivative across it is divided by the stretch s = 1 + sigma / (alpha - i omega).
// A wave enters it without reflection, and dies away at the rate sigma. A static field sees only
// a much longer distance, as if the box stood in free space. In time, the division is a memory for
// each term of a curl, which kernels/maxwell.hpp advances.
#pragma once

#include "common/parallel/views.hpp"
#include "miniapps/pic_deposit/kernels/maxwell.hpp"
#include "miniapps/pic_deposit/setup/problem.hpp"

namespace ridgepoint::pic {

/// sigma dt, at a `depth` in cells.
double layer_damping(const Config& config, int axis, double depth);

/// Defined for float and double.
template <class T>
class Layers {
 public:
  explicit Layers(const Problem& problem);

  /// Gives a step the layers, and the planes on which E is held. Those are the walls behind the
  /// layers. A moving window needs no layers along x, since no wave can overtake its ends.
  void describe(MaxwellStep<T>& step, const Ring& ring) const;

  /// The same for a step that gives the memories the values at which static fields stay static.
  void describe_settling(MaxwellStep<T>& step) const;

  /// Divides the particles' flows along a layer by its stretch, before `step` uses them. Their
  /// charge would otherwise count s times there, and a false field would grow behind them.
  void stretch_flows(const MaxwellStep<T>& step) const;

  /// Static fields in free space become those of the stretched layers. In the host's memory.
  void stretch(const Grid<T>& fields) const;

  /// After that step, for fields that are changing, as those of a moving bunch are. The memories
  /// would otherwise hide a false charge, and release it later. In the host's memory.
  void settle_changes(const Grid<T>& fields, const Box& nodes, const Point& courant) const;

  /// For a plane across x that a moving window is about to use again.
  void forget(Index plane) const;

  /// Between an axis's memories and the four numbers of a source grid in the host's memory.
  void copy_memories(int axis, const Grid<T>& grid, bool to_grid) const;

 private:
  struct Axis {
    std::vector<LayerPlane<T>> planes;  ///< from the first guard
    DeviceView<LayerPlane<T>> stepping;
    DeviceView<LayerPlane<T>> settling;
    std::vector<std::array<double, 2>> inverse_stretch;  ///< for omega = 0, at nodes and halfway
    Mirrored<T> memories;                                ///< those of E, and then those of B
    Box nodes;                                           ///< with slots along the axis itself
  };

  [[nodiscard]] LayerAxis<T> view_of(int axis, const DeviceView<LayerPlane<T>>& planes) const;
  /// 1 / s for omega = 0, at a node or half a cell further on.
  [[nodiscard]] double inverse_stretch(int axis, const Index3& at, int half) const;

  const Partition& partition_;
  Ring ring_;
  Vector<Axis> axes_;
  Box plain_;
};

}  // namespace ridgepoint::pic
