#include "miniapps/pic_deposit/scaling.hpp"

#include "miniapps/pic_deposit/setup/problem.hpp"
#include "miniapps/pic_deposit/setup/time_step.hpp"
#include "miniapps/pic_deposit/solver/modes.hpp"

namespace ridgepoint::pic {

std::vector<std::string> grow(const deck::Node& deck, Index factor) {
  const Index3 cells = deck["grid"]["cells"].integers(1, longest_axis);
  const Index3 factors = growth(cells, factor);
  return {grown_setting("grid.cells", cells, factors),
          grown_setting("grid.size", deck["grid"]["size"].lengths(), factors)};
}

/// The particles are estimated from a sample of each rank's cells. The messages are those of the
/// guards, and the counts of leaving particles; the particles themselves depend on their motion.
/// An uneven plasma is taken to be balanced, and the messages of its lent tiles are left out.
Loads loads(Job& job, int ranks) {
  const Comm& comm = job.comm();
  const auto config =
      std::make_shared<Config>(comm.together([&] { return read_config(job.deck()); }));
  const Partition partition = comm.together([&] {
    return make_partition(*config, find_variant(job.options().variant), this_hardware(ranks), 0);
  });
  const auto files =
      std::make_shared<FileValues>(comm, *config, comm.is_root() ? box_of(config->cells) : Box{});
  const Survey found = comm.together(
      [&] { return survey(*config, *files, comm.is_root() ? box_of(config->cells) : Box{}); });
  const std::vector<Extremes> species = combined(comm, found.species);
  comm.together([&] { settle_time(*config, species); });
  const bool is_balanced = config->balance && find_variant(job.options().variant).tiled;
  const double mean = comm.sum(found.particles) / ranks;
  const bool uneven =
      config->has_open_axis() || std::ranges::any_of(config->species, [](const Species& kind) {
        return kind.per_cell == 0 || !kind.density.is_uniform();
      });
  return [=](int rank) {
    const Decomposition& cut = partition.ranks;
    const Box cells = config->ring().first_places(cut.box(rank));
    RankLoad load{.work = survey(*config, *files, cells, std::max(1'000'000 / ranks, 4)).particles};
    if (is_balanced && ranks > 1 && uneven) load = {.work = mean, .is_estimate = true};
    const auto add = [&](const std::array<Depth, 3>& depths, bool folding, Index node_bytes) {
      for (const std::vector<Index>& nodes : guard_messages(cut, rank, depths, folding))
        load.add_round(nodes, static_cast<double>(node_bytes));
    };
    add(field_depths(*config), false, field_width * config->number_bytes());
    add(source_depths(*config), true, source_width * config->number_bytes());
    if (config->spectral)
      add(spectral_guards(*config, cut), false, std::tuple_size_v<Mode> * sizeof(double));
    const Index neighbours =
        box_of({std::min<Index>(cut.parts[0], 3), std::min<Index>(cut.parts[1], 3),
                std::min<Index>(cut.parts[2], 3)})
            .size() -
        1;
    load.add_round(std::vector<Index>(neighbours, 1), sizeof(Index));
    // The particles that leave follow in a second round.
    const auto moves = [](const Extremes& each) { return each.momentum > 0; };
    if (neighbours > 0 && std::ranges::any_of(species, moves)) load.rounds.push_back({});
    return load;
  };
}

}  // namespace ridgepoint::pic
