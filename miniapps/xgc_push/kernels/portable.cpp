// portable: for a GPU, where the push is bound by the wait for its scattered lookups.
//
// A thread keeps one particle in registers for all its sub-cycles, so the particle crosses the
// memory bus once. The particles are sorted by triangle, so the threads of a warp ask for the same
// cells of the flux map and the same triangles. Each foot starts from its last triangle, which is
// mostly still the right one, where `reference` tries a list of them in a loop of uneven length.
#include "common/parallel/loops.hpp"
#include "miniapps/xgc_push/kernels/step.hpp"
#include "miniapps/xgc_push/kernels/variant.hpp"

namespace ridgepoint::xgc {
namespace {

/// The lookups of the fields, for one particle.
class Walker {
 public:
  KOKKOS_FUNCTION explicit Walker(const DeviceFields& fields)
      : spacing(fields.spacing), planes_per_radian(fields.planes_per_radian), fields_(fields) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Flux<double> flux(double r, double z) const {
    return fields_.flux(r, z);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Toroidal<double> toroidal(double psi) const {
    return fields_.toroidal(psi);
  }

  /// The even foot and the odd one ask in turn. Their hints change places, because an index would
  /// take them out of the registers.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Facet<double> facet(const Foot<double>& foot) const {
    const Place at{foot.r, foot.z};
    const bool is_near = next_.plane == foot.plane && next_.triangle != no_triangle;
    const int triangle =
        fields_.search.walk(is_near ? next_.triangle : fields_.search.seed(at), at);
    next_ = other_;
    other_ = {foot.plane, triangle};
    return fields_.facet(triangle, foot.plane);
  }

  double spacing;
  double planes_per_radian;

 private:
  struct Hint {
    double plane = 0;
    int triangle = no_triangle;
  };

  const DeviceFields& fields_;
  mutable Hint next_;
  mutable Hint other_;
};

void launch(const DevicePush& push, const DeviceView<Particle>& particles) {
  parallel_range(
      "portable", std::ssize(particles), KOKKOS_LAMBDA(Index n) {
        const SearchIn<DeviceMemory>& search = push.fields.search;
        const Walker walker(push.fields);
        const double mu = particles(n).mu;
        State<double> at = particles(n).state;
        bool is_inside = !particles(n).is_lost();
        for (Index cycle = 0; cycle < push.subcycles && is_inside; ++cycle) {
          at = stepped(walker, at, mu, push.dt);
          is_inside = search.is_inner(search.bucket_of(at.r, at.z)) ||
                      search.find({at.r, at.z}) != no_triangle;
          if (!is_inside) particles(n).lose();
        }
        particles(n).state = at;
      });
}

const bool registered = register_variant(
    {.name = "portable",
     .description =
         "is for a GPU: each thread keeps a sorted particle and its triangles in registers",
     .rung = 90,
     .sorted = true,
     .vectorised = is_gpu_build,
     .launch = launch});

}  // namespace
}  // namespace ridgepoint::xgc
