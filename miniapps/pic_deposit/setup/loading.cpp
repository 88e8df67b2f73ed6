#include "miniapps/pic_deposit/setup/loading.hpp"

#include "miniapps/pic_deposit/kernels/gather.hpp"
#include "miniapps/pic_deposit/setup/population.hpp"
#include "miniapps/pic_deposit/solver/diagnostics.hpp"

namespace ridgepoint::pic {
namespace {

constexpr double field_limit = 1e20;

/// At an even order, its home may be a cell of the guards.
template <class T>
void add(const Problem& problem, Index number, Newborn born, Tile<T>& tile) {
  const Config& config = problem.config;
  const Species& species = config.species[number];
  Particle<T> particle{.charge = T(born.weight * config.unit_charge(species)),
                       .response = T(config.response(species))};
  if (!std::isfinite(particle.charge) || !(species.immobile || std::isnormal(particle.response)))
    throw species.where.error("its charge, mass or density is outside the range of {} precision",
                              config.single ? "single" : "double");
  for (int a = 0; a < 3; ++a) {
    const bool next = born.fraction[a] + home_shift(config.order) >= 1;
    born.cell[a] += next ? 1 : 0;
    particle.offset[a] = T(born.fraction[a] + (home_shift(config.order) - (next ? 1 : 0)));
    particle.momentum[a] = T(born.momentum[a]);
  }
  tile.add(particle, problem.partition.tile_lattice.node(minus(born.cell, tile.box.lo)), number);
}

/// Returns the largest |rho / eps0|.
template <class T>
double load_tile(const Problem& problem, std::span<const Population> populations, Tile<T>& tile) {
  const Config& config = problem.config;
  const auto for_each_newborn = [&](auto visit) {
    for_each_point(tile.box, [&](const Index3& cell) {
      for (Index s = 0; s < std::ssize(config.species); ++s) {
        for (Index n = 0; n < config.species[s].per_cell; ++n) {
          Newborn born = populations[s].placed(cell, n);
          if (born.weight > 0) visit(s, n, born);
        }
      }
    });
  };
  Index count = 0;
  for_each_newborn([&](Index /*s*/, Index /*n*/, const Newborn& /*born*/) { ++count; });
  tile.make_room(count);
  double densest = 0;
  for_each_newborn([&](Index s, Index n, Newborn& born) {
    populations[s].set_in_motion(born, n);
    add(problem, s, born, tile);
    densest = std::max(densest, std::abs(config.species[s].charge) * populations[s].density(born));
  });
  return densest / permittivity;
}

template <class T>
double load_particles(const Problem& problem, const FileValues& files, Plasma<T>& plasma) {
  const Config& config = problem.config;
  std::vector<std::vector<Population>> populations(thread_count());
  std::vector<double> densest(thread_count());
  plasma.for_each_tile("load", [&](Tile<T>& tile, int worker) {
    for (Index s = std::ssize(populations[worker]); s < std::ssize(config.species); ++s)
      populations[worker].emplace_back(config, s, files);
    densest[worker] = std::max(densest[worker], load_tile<T>(problem, populations[worker], tile));
  });
  for (Index s = 0; s < std::ssize(config.species); ++s) {
    for (const ListedParticle& listed : config.species[s].listed) {
      const Newborn born = from_list(config, listed);
      if (!problem.partition.own.contains(born.cell)) continue;
      Tile<T>& tile = plasma.tile_of(born.cell);
      tile.make_room(1);
      add(problem, s, born, tile);
      densest[0] =
          std::max(densest[0], std::abs(born.weight * config.unit_charge(config.species[s])));
    }
  }
  return std::ranges::max(densest);
}

template <class T>
void load_fields(const Problem& problem, const FileValues& files, const Grid<T>& fields) {
  const Config& config = problem.config;
  const Box& own = problem.partition.own;
  const Point spacing = config.spacing();
  for (int c = 0; c < field_components; ++c) {
    const Sampler sampler(config.fields[c], files);
    const double scale = c < 3 ? 1 : light_speed;
    for_each_point(own, [&](const Index3& cell) {
      Point at{};
      for (int a = 0; a < 3; ++a) at[a] = (cell[a] + (staggered(c, a) ? 0.5 : 0)) * spacing[a];
      fields[minus(cell, own.lo)][c] =
          T(scale * sampler(at, cell, -field_limit / scale, field_limit / scale));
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
  const double densest = problem.comm.together([&] {
    load_fields(problem, files, solver.fields_on_host());
    return load_particles(problem, files, solver.plasma());
  });
  solver.put_fields();
  solver.rehome();
  return problem.comm.max(densest);
}

template <class T>
void rewind(Solver<T>& solver) {
  if (largest(solver, solver.fields(), field_components) > 0)
    solver.with_fields("rewind", [](const Visit<T>& visit, Index /*tile*/) { rewind_tile(visit); });
}

template void rewind(Solver<float>&);
template void rewind(Solver<double>&);
template double load(Solver<float>&, const FileValues&);
template double load(Solver<double>&, const FileValues&);

}  // namespace ridgepoint::pic
