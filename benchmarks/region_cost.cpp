// Prints the seconds that one region costs with counters off, three levels deep among siblings.
#include <array>

#include "common/app/program.hpp"
#include "common/instrument/region.hpp"

int main(int argc, char** argv) {
  using namespace ridgepoint;
  return run_program("region_cost", argc, argv, [](const Placement& /*placement*/) {
    constexpr int rounds = 1'000'000;
    constexpr std::array names{"halo", "velocity", "pressure", "receivers"};
    const Region outer("outer");
    const Region middle("middle");
    for (int round = 0; round < rounds; ++round) {
      for (const char* name : names) Region(name).declare({1, 1});
    }
    fmt::print("{}\n", middle.elapsed() / rounds / names.size());
  });
}
