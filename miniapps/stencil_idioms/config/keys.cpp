#include "common/base/text.hpp"
#include "miniapps/stencil_idioms/config/config.hpp"

namespace ridgepoint::idioms {

deck::Schema deck_keys() {
  return {
      {"app", "", "stencil_idioms", "The program that the deck is for."},
      {"kernel", "", "", "One of " + join(idiom_names()) + ". A sweep also takes a list, or all."},
      {"streams", "", "8", "Of the kernel streams: 1 to 32. A sweep also takes a list."},
      {"precision", "", "double", "double or single."},
      {"seed", "", "1", "Of the initial noise, the materials and the permutations."},
      {"grid.points", "", "",
       "Along x, y and z; those left out are 1. By default about 16 million in all."},
      {"time.steps", "", "20", "How many to take."},
      {"tiles.points", "", "",
       "Along x, y and z, with 1 for those left out. By default, from the caches' sizes."},
      {"tiles.steps", "", "",
       "In one sweep of time_blocked. By default 10, or 16 in 2-D. Thin subdomains lower any "
       "value."},
      {"output.state", "", "false", "Whether to write the final arrays to state.h5."},
      {"sweep", "", "", "Instead of one grid, every thread times grids of its own."},
      {"sweep.working_sets", "B", "levels",
       "For each thread: a list of sizes, or levels for one in each cache and one in memory."},
      {"sweep.threads", "", "", "A list of threads for each rank. By default 1, 2, 4 and so on."},
      {"sweep.seconds", "s", "0.1", "For each case in each round."},
      {"sweep.rounds", "", "3", "Through all the cases. The best sample of any round counts."},
  };
}

}  // namespace ridgepoint::idioms
