// portable: for a GPU, where atomic additions to the device's memory would take most of a step.
//
// The particles are sorted by blocks of cells, and a team takes a bunch from one block. It deposits
// into a small grid in its scratch memory, and adds that to the subdomain's grid once. A particle
// that has strayed from the block since the sort adds to the subdomain's grid itself. Gather, push
// and deposit are one kernel, so a particle is read and written once, in whole cache lines. Those
// of a team gather from the same few fields, which stay in the cache.
#include "common/parallel/loops.hpp"
#include "common/parallel/teams.hpp"
#include "miniapps/pic_deposit/kernels/passes.hpp"

namespace ridgepoint::pic {
namespace {

template <Deposit scheme, int order, class T>
struct Step {
  using Print = Footprint<scheme, order, true>;

  // The team's grid holds the footprints of the particles that are at most a cell outside the
  // block.
  static constexpr int below = 1 + order / 2 + 1;
  static constexpr int margins = below + 1 + (order + 1) / 2 + 1;
  static constexpr int width = Print::is_charge ? 1 : 3;
  static constexpr int nx = block_cells[0] + margins;
  static constexpr int ny = block_cells[1] + margins;
  static constexpr int nz = block_cells[2] + margins;
  static constexpr int numbers = nx * ny * nz * width;

  Visit<T> visit;

  /// The subdomain's sources, from the first component that this scheme has.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T* source_at(const Index3& node) const {
    return visit.sources + visit.lattice.node(node) * source_width +
           (Print::is_charge ? density_component : 0);
  }

  KOKKOS_FUNCTION void operator()(const Team<T>& team) const {
    const Index unsorted = team.number() - static_cast<Index>(visit.bunches.size());
    const Index start = visit.sorted + unsorted * Bunch::most_particles;
    const Bunch bunch =
        unsorted < 0 ? visit.bunches[team.number()] : Bunch{start, start + Bunch::most_particles};
    const Index3 origin{bunch.corner[0] - below, bunch.corner[1] - below, bunch.corner[2] - below};

    team.for_each(numbers, [&](int n) { team.scratch[n] = 0; });
    team.for_each(static_cast<int>(std::min(bunch.end, visit.count) - bunch.first),
                  [&](int n) { advance(bunch.first + n, origin, team.scratch); });
    team.for_each(numbers, [&](int n) {
      if (team.scratch[n] == 0) return;  // as are all that lie outside the subdomain's grid
      const int node = n / width;
      Kokkos::atomic_add(source_at({origin[0] + node % nx, origin[1] + node / nx % ny,
                                    origin[2] + node / (nx * ny)}) +
                             n % width,
                         team.scratch[n]);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void advance(Index n, const Index3& origin, T* local) const {
    Particle<T> particle = visit.particles[n];
    Cell cell = visit.cells[n];
    if (!Print::is_charge && visit.stages.push) {
      particle.momentum = boris(particle.momentum,
                                gather<order>(visit.fields, visit.lattice, cell, particle.offset),
                                particle.response);
    }
    const Vector<T> end = moved(particle.offset, particle.momentum, visit.courant);
    deposit(Print::axes(particle.offset, end, particle.charge), visit.lattice.point(cell), origin,
            local);
    if (!visit.stages.push) return;
    settle(end, visit.lattice, particle, cell);
    visit.particles[n] = particle;
    visit.cells[n] = cell;
  }

  template <class Axes>
  KOKKOS_FORCEINLINE_FUNCTION void deposit(const Axes& axes, Index3 first, const Index3& origin,
                                           T* local) const {
    for (int a = 0; a < 3; ++a) first[a] += Print::start + Index(axes[a].shift);
    const Index3 at{first[0] - origin[0], first[1] - origin[1], first[2] - origin[2]};
    const bool is_near =
        box_of({nx - Print::nodes + 1, ny - Print::nodes + 1, nz - Print::nodes + 1}).contains(at);
    T* const base =
        is_near ? local + (at[0] + nx * (at[1] + ny * at[2])) * width : source_at(first);
    const Index x = is_near ? width : source_width;
    const Index y = is_near ? nx * width : visit.lattice.row * source_width;
    const Index z = is_near ? nx * ny * width : visit.lattice.plane * source_width;
    Print::for_each_term(axes, [&](int component, const std::array<int, 3>& node, T a, T b) {
      add(base + node[0] * x + node[1] * y + node[2] * z + component % 3, a * b,
          is_gpu_build || !is_near);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION static void add(T* sum, T value, bool is_shared) {
    if (!is_shared) {
      *sum += value;
    } else if (value != 0) {
      add_atomically(sum, value);
    }
  }
};

/// For timing the gather by itself. Its sum keeps it from being optimised away.
template <int order, class T>
void gather_only(const Visit<T>& visit) {
  T* const sums = reinterpret_cast<T*>(visit.scratch);
  parallel_range(
      "gather", visit.count, KOKKOS_LAMBDA(Index n) {
        const auto field =
            gather<order>(visit.fields, visit.lattice, visit.cells[n], visit.particles[n].offset);
        sums[n] = field[0] + field[1] + field[2] + field[3] + field[4] + field[5];
      });
}

template <class T>
void portable(const Visit<T>& visit) {
  if (!visit.stages.deposit)
    return with_order(visit.order, [&]<int order> { gather_only<order>(visit); });
  const Index teams =
      std::ssize(visit.bunches) +
      divide_up(std::max<Index>(visit.count - visit.sorted, 0), Bunch::most_particles);
  with_scheme(visit.scheme, visit.order, [&]<Deposit scheme, int order> {
    using Kernel = Step<scheme, order, T>;
    parallel_teams<T>("portable", {.teams = teams, .scratch = Kernel::numbers}, Kernel{visit});
  });
}

const bool registered = register_variant(
    {.name = "portable",
     .description =
         "is for a GPU: teams deposit blocks of sorted particles in their scratch memory",
     .rung = 90,
     .place = Place::device,
     .tiled = false,
     .sorted = true,
     .vectorised = is_gpu_build,
     .scratch_bytes = [](const Load& load) { return load.particles * load.number_bytes; },
     .in_single = portable<float>,
     .in_double = portable<double>});

}  // namespace
}  // namespace ridgepoint::pic
