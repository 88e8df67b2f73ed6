// portable: for a GPU, where the push is bound by the wait for its scattered lookups.
//
// A thread keeps one particle on the chip for all its sub-cycles, so the particle crosses the
// memory bus once. It also keeps the facets of its two feet, which stay the same in nine stages of
// ten, so that it seldom searches the mesh. The particles are sorted by flux, so that the cache
// holds many of the cells and triangles that they pass.
#include "common/parallel/short_vector.hpp"
#include "common/parallel/teams.hpp"
#include "miniapps/xgc_push/kernels/step.hpp"
#include "miniapps/xgc_push/kernels/variant.hpp"

namespace ridgepoint::xgc {
namespace {

using Pair = ShortVector<double, 2>;

constexpr int particles_of_a_team = 32;

/// What a thread has in its team's scratch memory, since its registers are too few. Its size is an
/// odd number of 16-byte loads, so that neighbouring threads use different banks.
struct alignas(16) Kept {
  std::array<Facet<double>, 2> facets;  ///< of the even foot and the odd one
  std::array<float, 2> planes;          ///< one that is rounded only costs a search
  double mu;
  State<double> start, end;
};
static_assert(sizeof(Kept) / 16 % 2 == 1);

/// The lookups of the fields, for one particle.
struct Lookup {
  const DeviceFields& fields;
  Kept& kept;
  double spacing = fields.spacing;
  double planes_per_radian = fields.planes_per_radian;

  KOKKOS_FORCEINLINE_FUNCTION static Cubic cubic_at(const double* coefficients) {
    const Pair low = Pair::load(coefficients);
    const Pair high = Pair::load(coefficients + 2);
    return {low[0], low[1], high[0], high[1]};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Flux<double> flux(double r, double z) const {
    const Cell<double> cell = cell_of(fields.equilibrium, r, z);
    const Bicubic& bicubic = fields.equilibrium.cells[static_cast<int>(cell.number)];
    return flux_in(fields.equilibrium, cell,
                   [&](int j) { return cubic_at(bicubic.coefficients.data() + 4 * j); });
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Toroidal<double> toroidal(double psi) const {
    const Piece<double> piece = piece_of(fields.equilibrium, psi);
    return toroidal_in(fields.equilibrium,
                       cubic_at(fields.equilibrium.pieces[static_cast<int>(piece.number)].data()),
                       piece.t);
  }

  /// A facet that is all zero holds nothing.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool holds(int parity, const Foot<double>& foot) const {
    const Weights<double> w = weights_in(kept.facets[parity].frame, foot.r, foot.z);
    return double{kept.planes[parity]} == foot.plane && w.first > well_inside &&
           w.second > well_inside && w.rest() > well_inside;
  }

  /// The walk of SearchIn, with one way out, so that the threads of a warp wait for the nodes'
  /// values together, and not once for each length of their walks.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Facet<double> search_for(
      const Foot<double>& foot) const {
    const SearchIn<DeviceMemory>& search = fields.search;
    const Place at{foot.r, foot.z};
    int next = search.seed(at);
    Triangle triangle{};
    bool is_inside = false;
    for (int left = SearchIn<DeviceMemory>::longest_walk;
         (left > 0) & (next != no_triangle) & !is_inside; --left) {
      const Corners around = search.mesh.neighbours[next];
      triangle = search.mesh.triangles[next];
      const Weights<double> w = weights_in(triangle.frame, at.r, at.z);
      const double lesser = std::min(w.first, w.second);
      is_inside = std::min(w.rest(), lesser) > well_inside;
      // With a mask, the neighbours are loaded with the triangle, and not after its weights.
      const int other = w.second < w.first ? around[2] : around[1];
      next = around[0] ^ ((other ^ around[0]) & (w.rest() < lesser ? 0 : -1));
    }
    if (!is_inside) return fields.facet(search.find(at), foot.plane);
    const NodeValue* const nodes = fields.on_plane(foot.plane);
    const auto at_corner = [&](int n) { return Pair::load(&nodes[triangle.corners[n]].potential); };
    const Pair a = at_corner(0);
    const Pair b = at_corner(1) - a;
    const Pair c = at_corner(2) - a;
    return {triangle.frame, {a[0], b[0], c[0]}, {a[1], b[1], c[1]}};
  }

  /// One loop serves both feet, so that the threads of a warp search together.
  KOKKOS_FORCEINLINE_FUNCTION friend std::array<Facet<double>, 2> facets_at(
      const Lookup& lookup, const Foot<double>& even, const Foot<double>& odd) {
    int stale = (lookup.holds(0, even) ? 0 : 1) + (lookup.holds(1, odd) ? 0 : 2);
    for (; stale != 0; stale &= stale - 1) {
      const int parity = stale == 2 ? 1 : 0;
      const auto of = [&](double if_even, double if_odd) { return parity == 0 ? if_even : if_odd; };
      const Foot<double> foot{of(even.plane, odd.plane), 0, of(even.r, odd.r), of(even.z, odd.z)};
      lookup.kept.facets[parity] = lookup.search_for(foot);
      lookup.kept.planes[parity] = static_cast<float>(foot.plane);
    }
    return lookup.kept.facets;
  }
};

struct Pusher {
  DevicePush push;
  DeviceView<Particle> particles;

  KOKKOS_FUNCTION void operator()(const Team<Kept>& team) const {
    const Index first = Index{team.number()} * particles_of_a_team;
    const auto count =
        std::min(static_cast<Index>(particles.size()) - first, Index{particles_of_a_team});
    team.for_each(static_cast<int>(count),
                  [&](int n) { advance(particles(first + n), team.scratch[n]); });
  }

  KOKKOS_FORCEINLINE_FUNCTION void advance(Particle& particle, Kept& kept) const {
    const SearchIn<DeviceMemory>& search = push.fields.search;
    const Lookup lookup{push.fields, kept};
    kept = {.mu = particle.mu, .end = particle.state};
    bool is_inside = !particle.is_lost();
    for (Index cycle = 0; cycle < push.subcycles && is_inside; ++cycle) {
      kept.start = kept.end;
      take_step(lookup, kept.start, kept.mu, push.dt, kept.end);
      const Place at{kept.end.r, kept.end.z};
      is_inside = search.is_inner(search.bucket_of(at.r, at.z)) || search.find(at) != no_triangle;
      if (!is_inside) particle.lose();
    }
    particle.state = kept.end;
  }
};

/// A team is one warp, so that none waits for another. Sixteen of them leave a thread 128
/// registers.
void launch(const DevicePush& push, const DeviceView<Particle>& particles) {
  parallel_teams<Kept, TeamBounds<particles_of_a_team, 16, true>>(
      "portable",
      {.teams = divide_up(std::ssize(particles), particles_of_a_team),
       .items = particles_of_a_team,
       .scratch = particles_of_a_team},
      Pusher{push, particles});
}

const bool registered = register_variant(
    {.name = "portable",
     .description = "is for a GPU: each thread keeps a sorted particle and its facets on the chip",
     .rung = 90,
     .sorted = true,
     .vectorised = is_gpu_build,
     .launch = launch});

}  // namespace
}  // namespace ridgepoint::xgc
