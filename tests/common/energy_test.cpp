#include <fstream>

#include "common/instrument/energy_counters.hpp"
#include "tests/support.hpp"

namespace ridgepoint::test {
namespace {

/// A folder like Linux's /sys/class/powercap, whose counters wrap at 100 J.
class Powercap : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder); }

  void set(const std::string& zone, const std::string& name, int joules) const {
    std::filesystem::create_directories(folder / zone);
    std::ofstream(folder / zone / "name") << name << '\n';
    std::ofstream(folder / zone / "max_energy_range_uj") << "100000000\n";
    std::ofstream(folder / zone / "energy_uj") << joules << "000000\n";
  }

  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / fmt::format("powercap_{}", getpid());
};

TEST_F(Powercap, PackagesAndMemoryCountOnceEach) {
  const auto set_all = [&](int joules) {
    set("intel-rapl:0", "package-0", joules);
    set("intel-rapl:0:0", "core", joules);
    set("intel-rapl:0:1", "dram", joules);
    set("intel-rapl:1", "package-1-die-0", joules);
    set("intel-rapl:2", "psys", joules);
    set("intel-rapl-mmio:0", "package-0", joules);
  };
  set_all(5);
  EnergySum sum(rapl_counters(folder));
  sum.sample(false);
  set_all(12);
  sum.sample(true);
  EXPECT_NEAR(sum.joules().value_or(0), 3 * 7, 1e-9);
}

TEST_F(Powercap, WrapsAreAddedAndPausesAreNot) {
  set("intel-rapl:0", "package-0", 90);
  EnergySum sum(rapl_counters(folder));
  sum.sample(false);
  for (const auto& [reading, counts] : {std::pair{20, true}, {70, false}, {60, true}}) {
    set("intel-rapl:0", "package-0", reading);
    sum.sample(counts);
  }
  EXPECT_NEAR(sum.joules().value_or(0), 30 + 90, 1e-9);
}

TEST_F(Powercap, OneUnreadableCounterLeavesNoFigure) {
  set("intel-rapl:0", "package-0", 1);
  set("intel-rapl:1", "package-1", 1);
  std::filesystem::remove(folder / "intel-rapl:1/energy_uj");
  EnergySum sum(rapl_counters(folder));
  sum.sample(false);
  set("intel-rapl:0", "package-0", 9);
  sum.sample(true);
  EXPECT_FALSE(sum.joules());
  EXPECT_TRUE(rapl_counters(folder / "absent").empty());
}

}  // namespace
}  // namespace ridgepoint::test
