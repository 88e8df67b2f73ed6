// For a GPU, where a stencil is bound by the traffic to the device's memory. Each value should be
// fetched from there once. So each thread marches along the slowest axis, and keeps its own column
// of `now` in a queue of registers.
#include "common/parallel/marching.hpp"
#include "common/parallel/short_vector.hpp"
#include "miniapps/stencil_idioms/kernels/all.hpp"
#include "miniapps/stencil_idioms/kernels/point.hpp"
#include "miniapps/stencil_idioms/kernels/variant.hpp"

namespace ridgepoint::idioms {
namespace {

/// The accessor of a thread that marches along `axis`. The offsets are constants in every formula,
/// so the choice between the queue and memory is made when the kernel is compiled.
template <class Real, int lanes, int axis, int reach>
struct AtColumn {
  using Value = ShortVector<Real, lanes>;

  AtPoint<Real> point;  ///< of the first lane
  const Box& box;
  /// `now`, from `reach` points behind to as many ahead.
  RegisterQueue<Value, 2 * reach + 1> queue{};

  KOKKOS_FORCEINLINE_FUNCTION Value operator()(int array, int dx = 0, int dy = 0,
                                               int dz = 0) const {
    const bool is_queued = reach > 0 && array == now && dx == 0 && (axis == 1 ? dz : dy) == 0;
    return is_queued ? queue[reach + (axis == 1 ? dy : dz)]
                     : Value::load(point.address(array, dy, dz), dx);
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(int array, const Value& value) const {
    value.store(point.address(array), LaneRange::within(box, point.i));
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Value gather(int array) const {
    return Value(point.gather(array));
  }
  KOKKOS_FORCEINLINE_FUNCTION void scatter(int array, const Value& value) const {
    point.scatter(array, value[0]);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Value constant(double value) const {
    return Value(point.constant(value));
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int streams() const { return point.streams(); }

  /// Loads the values that are so many points ahead.
  KOKKOS_FORCEINLINE_FUNCTION void push(int ahead) {
    queue.push(Value::load(point.address(now, axis == 1 ? ahead : 0, axis == 2 ? ahead : 0)));
  }
};

template <class Idiom, int loop, class Real>
struct Column {
  static constexpr int axis = Idiom::traits.dimensions - 1;
  static constexpr int lanes = Idiom::traits.indexed ? 1 : lanes_in_a_load<Real>;

  /// An idiom that works in place has too many arrays to queue them.
  static constexpr int reach = axis > 0 && !Idiom::traits.in_place ? Idiom::traits.reach : 0;

  Arrays<Real> arrays;
  Box box;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Index3& first, int steps) const {
    AtColumn<Real, lanes, axis, reach> at{
        {arrays, first[1] * arrays.row_pitch + first[2] * arrays.plane_pitch, first[0]}, box};
    for (int ahead = -reach; ahead < reach; ++ahead) at.push(ahead);
    for (int n = 0; n < steps; ++n) {
      if constexpr (reach > 0) at.push(reach);
      Idiom::template update<loop>(at);
      if constexpr (axis == 0) at.point.i += MarchingTiles<axis, lanes>::stride;
      if constexpr (axis > 0) at.point.row += axis == 1 ? arrays.row_pitch : arrays.plane_pitch;
    }
  }
};

struct Portable {
  template <class Idiom, int loop, class Real>
  static void kernel(const Arrays<Real>& arrays, const Box& box) {
    using Kernel = Column<Idiom, loop, Real>;
    parallel_marches<Kernel::axis, Kernel::lanes, 2>(Idiom::traits.name, box, Kernel{arrays, box});
  }
};

const bool registered = register_variant(
    {.name = "portable",
     .description =
         "is for a GPU: each thread marches along the slowest axis with a queue of registers",
     .rung = 90,
     .schedule = Schedule::whole,
     .on_device = true,
     .kernels = {look_up<Portable, Ladder::blocked, float>,
                 look_up<Portable, Ladder::blocked, double>}});

}  // namespace
}  // namespace ridgepoint::idioms
