#include "common/parallel/mail.hpp"

#include "common/parallel/route.hpp"
#include "tests/support.hpp"

namespace ridgepoint {
namespace {

TEST(Mail, ReachesThoseItIsForRoundAfterRound) {
  const Comm comm = Comm::world();
  const auto letter = [](int round, int from, int to) {
    return std::vector<int>(test::Dice(100 * round + 10 * from + to).between(0, 2) * 3000,
                            round + from);
  };
  for (int round = 0; round < 10; ++round) {
    Mail<int> outgoing;
    Mail<int> expected;
    for (int other = 0; other < comm.size(); ++other) {
      outgoing[other] = letter(round, comm.rank(), other);
      if (auto items = letter(round, other, comm.rank()); !items.empty()) expected[other] = items;
    }
    EXPECT_EQ(deliver(comm, outgoing), expected);
  }
}

TEST(Route, BringsItemsAndTakesThemBack) {
  const Comm comm = Comm::world();
  const int next = (comm.rank() + 1) % comm.size();
  const double base = 10.0 * comm.rank();
  const std::vector<double> originals{base, base + 1, base + 2, base + 3};
  Route route(comm, Mail<char>{{next, {'b', 'a'}}}, {{next, {0, 1}}},
              [](char name) { return name - 'a'; });
  std::vector<double> copies(4);
  route.copy(rows_of(originals, 2), rows_of(copies, 2));
  EXPECT_THAT(copies, test::ElementsAre(10 * next + 2, 10 * next + 3, 10 * next, 10 * next + 1));
  std::vector<double> back(4);
  route.reversed().copy(rows_of(copies, 2), rows_of(back, 2));
  EXPECT_EQ(back, originals);
}

}  // namespace
}  // namespace ridgepoint
