#include "miniapps/pic_deposit/setup/loading.hpp"

#include "miniapps/pic_deposit/kernels/gather.hpp"
#include "miniapps/pic_deposit/solver/diagnostics.hpp"

namespace ridgepoint::pic {
namespace {

/// A rank that has lent tiles passes their particles on whenever it has made so many.
constexpr Index particles_in_a_round = Index{1} << 19U;

/// Loads the mobile or the immobile particles.
template <class T>
class Loader {
 public:
  Loader(const Problem& problem, const FileValues& files, Plasma<T>& plasma, bool immobile)
      : problem_(problem),
        ring_(problem.config.ring()),
        births_(problem.config, files),
        plasma_(plasma),
        immobile_(immobile),
        counts_(plasma.own_tiles()),
        densest_(thread_count()) {}

  /// The ranks are balanced before any particle is made, so that none has to hold a dense plasma
  /// alone. Returns this rank's largest |rho / eps0| of a species. Collective.
  double load() {
    const Comm& comm = problem_.comm;
    comm.together([&] {
      run_tasks("count", plasma_.own_tiles(), [&](Index n, int worker) {
        births_.for_each_place(ring_, cells_of(n), immobile_, worker,
                               [&](auto&&... /*particle*/) { ++counts_[n]; });
      });
    });
    plasma_.balance(counts_);
    Index next = 0;
    do {
      const Index first = next;
      for (Index made = 0; next < plasma_.own_tiles() && made < particles_in_a_round; ++next)
        made += plasma_.loans().has_partners() ? counts_[next] : 0;
      comm.together([&] {
        run_tasks("load", next - first, [&](Index n, int worker) { fill(first + n, worker); });
      });
      plasma_.loans().pass_arrivals(plasma_.tiles());
    } while (comm.any(next < plasma_.own_tiles()));
    comm.together([&] { add_listed(); });
    return std::ranges::max(densest_);
  }

 private:
  [[nodiscard]] Box cells_of(Index tile) const {
    return intersect(plasma_.tiles()[tile].box,
                     box_of(ring_.cells).relative_to(minus({}, ring_.margin)));
  }

  /// At an even order, its home may be a cell of the guards.
  void add(Tile<T>& tile, const Migrant<T>& particle, int worker) {
    tile.add(particle.particle(),
             problem_.partition.tile_lattice.node(minus(particle.home(), tile.box.lo)),
             particle.species);
    const Index in_a_cell = std::max<Index>(problem_.config.species[particle.species].per_cell, 1);
    const double density = std::abs(double{particle.particle().charge}) * in_a_cell;
    if (density > densest_[worker]) densest_[worker] = density;
  }

  void fill(Index number, int worker) {
    if (counts_[number] == 0) return;
    Tile<T>& tile = plasma_.tiles()[number];
    tile.make_room(tile.arrivals = counts_[number]);
    births_.for_each(ring_, cells_of(number), immobile_, worker,
                     [&](const Migrant<T>& particle) { add(tile, particle, worker); });
  }

  void add_listed() {
    const Config& config = problem_.config;
    for (Index s = 0; s < std::ssize(config.species); ++s) {
      if (config.species[s].immobile != immobile_) continue;
      for (const ListedParticle& listed : config.species[s].listed) {
        const Newborn born = from_list(config, listed);
        const Index3 index = ring_.index(born.cell);
        if (!problem_.partition.own.contains(index)) continue;
        Tile<T>& tile = plasma_.tile_of(index);
        tile.make_room(1);
        add(tile, as_stored<T>(config, s, born, index), 0);
      }
    }
  }

  const Problem& problem_;
  Ring ring_;
  Births<T> births_;
  Plasma<T>& plasma_;
  bool immobile_;
  std::vector<Index> counts_;    ///< for each tile
  std::vector<double> densest_;  ///< for each thread
};

/// The margins get the deck's fields too.
template <class T>
void load_fields(const Problem& problem, const FileValues& files, const Grid<T>& fields) {
  const Config& config = problem.config;
  const Box& own = problem.partition.own;
  const Index3 margin = config.ring().margin;
  for (int c = 0; c < field_components; ++c) {
    if (config.fields[c].is_zero()) continue;
    const Sampler sampler(config.fields[c], files);
    for_each_point(own, [&](const Index3& index) {
      fields[minus(index, own.lo)][c] = T(deck_field(config, sampler, c, minus(index, margin)));
    });
  }
}

template <class T>
void rewind_tile(const Visit<T>& visit) {
  with_order(visit.order, [&]<int order> {
    for (Index n = 0; n < visit.count; ++n) {
      Particle<T>& particle = visit.particles[n];
      const FieldsAtParticle<T> gathered =
          gather<order>(visit.fields, visit.lattice, visit.cells[n], particle.offset);
      if (gathered != FieldsAtParticle<T>{})
        particle.momentum = boris(particle.momentum, gathered, -particle.response / 2);
    }
  });
}

}  // namespace

template <class T>
double load(Solver<T>& solver, const FileValues& files) {
  const Problem& problem = solver.problem();
  problem.comm.together([&] { load_fields(problem, files, solver.fields().on_host()); });
  solver.fields().put();
  double densest = 0;
  for (ParticleSet<T>& set : solver.sets()) {
    Loader<T> loader(problem, files, set.on_host(), &set != &solver.mobile());
    densest = std::max(densest, loader.load());
    set.rehome();
    set.balance();
  }
  return problem.comm.max(densest);
}

template <class T>
void rewind(Solver<T>& solver) {
  if (largest(solver, solver.fields().grid(), field_components) > 0)
    solver.with_fields("rewind", [](const Visit<T>& visit, Index /*tile*/) { rewind_tile(visit); });
}

template void rewind(Solver<float>&);
template void rewind(Solver<double>&);
template double load(Solver<float>&, const FileValues&);
template double load(Solver<double>&, const FileValues&);

}  // namespace ridgepoint::pic
