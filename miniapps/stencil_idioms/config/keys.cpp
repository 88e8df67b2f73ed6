#include "common/base/text.hpp"
#include "miniapps/stencil_idioms/config/config.hpp"

namespace ridgepoint::idioms {

deck::Schema deck_keys() {
  return {
      {"app", "", "stencil_idioms",
       "The name of the program that this deck is for. Other programs refuse the deck."},
      {"kernel", "", "",
       "The kernel to time, one of: " + join(idiom_names()) +
           ". With `sweep`, it may also be a list of kernels, or all."},
      {"streams", "", "8",
       "The number of arrays that the `streams` kernel reads, from 1 to 32. With `sweep`, it may "
       "also be a list."},
      {"precision", "", "double", "The floating-point precision: double or single."},
      {"seed", "", "1",
       "The random seed for the initial values, the materials and the permutations of gather and "
       "scatter."},
      {"grid.points", "", "",
       "The number of grid points along x, y and z; an axis that is left out has 1. By default the "
       "grid has about 16 million points."},
      {"time.steps", "", "20", "The number of time steps to take."},
      {"tiles.points", "", "",
       "The size of a cache tile along x, y and z; an axis that is left out has 1. By default it "
       "is derived from the cache sizes."},
      {"tiles.steps", "", "",
       "The number of time steps that the time_blocked variant takes in one pass over the grid. "
       "The default is 10, or 16 in 2-D. It is reduced if the subdomains are too thin."},
      {"output.state", "", "false", "Whether to write the final arrays to state.h5."},
      {"sweep",
       "",
       "",
       "Runs a parameter sweep over kernels, working sets and thread counts instead of one shared "
       "grid. Each thread works on a private grid.",
       {"grid"}},
      {"sweep.working_sets", "B", "levels",
       "The amounts of data per thread to time: a list of sizes, or levels for one size in each "
       "cache level and one in main memory."},
      {"sweep.threads", "", "",
       "A list of the numbers of threads per rank to time. The default is 1, 2, 4 and so on."},
      {"sweep.seconds", "s", "0.1", "The time spent measuring each case in each round."},
      {"sweep.rounds", "", "3",
       "The number of rounds through all the cases. The best sample from any round is reported."},
  };
}

}  // namespace ridgepoint::idioms
