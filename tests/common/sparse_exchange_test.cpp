#include "common/parallel/sparse_exchange.hpp"

#include "common/parallel/route.hpp"
#include "tests/support.hpp"

namespace ridgepoint {
namespace {

TEST(Messages, ReachesThoseItIsForRoundAfterRound) {
  const Comm comm = Comm::world();
  const auto letter = [](int round, int from, int to) {
    return std::vector<int>(test::Dice(100 * round + 10 * from + to).between(0, 2) * 3000,
                            round + from);
  };
  for (int round = 0; round < 10; ++round) {
    Messages<int> outgoing;
    Messages<int> expected;
    for (int other = 0; other < comm.size(); ++other) {
      outgoing[other] = letter(round, comm.rank(), other);
      if (auto items = letter(round, other, comm.rank()); !items.empty()) expected[other] = items;
    }
    EXPECT_EQ(sparse_exchange(comm, outgoing), expected);
  }
}

TEST(Route, BringsItemsAndTakesThemBack) {
  const Comm comm = Comm::world();
  const int next = (comm.rank() + 1) % comm.size();
  const double base = 10.0 * comm.rank();
  const std::vector<double> originals{base, base + 1, base + 2, base + 3};
  Route route = Route::asking_for(comm, Messages<char>{{next, {'b', 'a'}}}, {{next, {0, 1}}},
                                  [](char name) { return name - 'a'; });
  const auto copies = zeroed_view<double>("copies", 4);
  Transfer<double>(route, 2).copy(copy_to_device("originals", originals).data(), copies.data());
  const auto values = [](const HostView<double>& view) {
    return std::vector(view.data(), view.data() + view.size());
  };
  EXPECT_THAT(values(copy_to_host(copies)),
              test::ElementsAre(10 * next + 2, 10 * next + 3, 10 * next, 10 * next + 1));

  const auto back = zeroed_view<double>("back", 4);
  const auto columns = [](Index item) { return ridgepoint::Run{item, 2}; };
  Transfer<double>(std::move(route).reversed(), columns, 2).copy(copies.data(), back.data());
  EXPECT_THAT(values(copy_to_host(back)), test::ElementsAre(base + 3, base + 2, base + 1, base));
}

}  // namespace
}  // namespace ridgepoint
