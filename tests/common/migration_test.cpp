#include "common/parallel/migration.hpp"

#include "tests/support.hpp"

namespace ridgepoint::test {
namespace {

struct Numbers {
  using Item = Index;

  DeviceView<Index> values;
  Index count = 0;

  [[nodiscard]] Index get(Index slot) const { return values(slot); }
  void set(Index slot, Index value) const { values(slot) = value; }
  void reserve(Index room) { ensure_size(values, "numbers", room, count); }
};

TEST(Migration, BringsEveryItemToItsRankOnce) {
  const Comm comm = Comm::world();
  const int own = comm.rank();
  const int ranks = comm.size();
  const auto home = [ranks](Index value) {
    return static_cast<int>(scramble(value) % (ranks + 1)) % ranks;
  };
  std::vector<int> partners;
  std::vector<Index> held;
  std::vector<Index> expected;
  for (int rank = 0; rank < ranks; ++rank) {
    if (rank != own) partners.push_back(rank);
    for (Index value = Index{1000} * rank; value < Index{1000} * rank + Index{170} * (rank % 3);
         ++value) {
      if (rank == own) held.push_back(value);
      if (home(value) == own && value % 5 != 0) expected.push_back(value);
    }
  }
  Numbers numbers{copy_to_device("numbers", held), std::ssize(held)};
  Migration<Numbers> migration(comm, partners);
  for (Index round = 0, end = numbers.count; round < 4; ++round) {
    const Index first = std::max<Index>(end - 100, 0);
    migration.send(numbers, first, end, [=](const Numbers& all, Index slot) {
      const int rank = home(all.get(slot));
      return rank == own ? stays : rank - (rank > own ? 1 : 0);
    });
    end = first;
  }
  migration.remove(
      numbers, [](const Numbers& all, Index slot) { return all.get(slot) % 5 == 0 ? 0 : stays; });
  EXPECT_THAT(copy_to_vector(first_of(numbers.values, numbers.count)),
              testing::UnorderedElementsAreArray(expected));
}

TEST(CountingSort, OrdersByKeyAndSaysWhereEachStarts) {
  DeviceView<int> values = copy_to_device("values", std::vector{3, 0, 3, 1, 0, 3});
  DeviceView<int> spare;
  CountingSort sort;
  sort.sort(6, 5, [values](Index n) { return values(n); });
  sort.permute(values, spare, 6);
  EXPECT_THAT(copy_to_vector(values), ElementsAre(0, 0, 1, 3, 3, 3));
  EXPECT_THAT(copy_to_vector(sort.starts), ElementsAre(0, 2, 3, 3, 6, 6));
}

}  // namespace
}  // namespace ridgepoint::test
