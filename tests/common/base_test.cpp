#include "common/base/text.hpp"
#include "tests/support.hpp"

namespace ridgepoint::test {
namespace {

TEST(Box, ShellAndInnerBoxCoverEachPointOnce) {
  Dice dice(1);
  for (int trial = 0; trial < 200; ++trial) {
    const Box outer{dice.triple(-2, 1), dice.triple(2, 6)};
    const Box inner{dice.triple(-3, 3), dice.triple(0, 7)};
    std::vector<int> visits(outer.size());
    const auto visit = [&](const Box& box) {
      for_each_point(box, [&](const Index3& at) { ++visits.at(outer.offset(at)); });
    };
    visit(intersect(inner, outer));
    for_each_shell_box(outer, inner, visit);
    ASSERT_THAT(visits, testing::Each(1));
  }
}

TEST(Box, OffsetsPass32Bits) {
  const Box box = box_of({4000, 3000, 2000});
  EXPECT_EQ(box.offset({3999, 2999, 1999}), 23'999'999'999);
  EXPECT_EQ(box.point(23'999'999'998), (Index3{3998, 2999, 1999}));
}

TEST(Text, NumbersAreReadWholeOrNotAtAll) {
  EXPECT_EQ(parse_number("1e25"), 1e25);
  EXPECT_EQ(parse_number(" +.5 "), 0.5);
  EXPECT_EQ(parse_number("010"), 10);
  for (const char* text : {"", "1,5", "10 m", "nan", "inf", "1e999", "+-1", "0x10"}) {
    EXPECT_EQ(parse_number(text), std::nullopt) << text;
  }
}

TEST(Text, SuggestsOnlyWhatIsNear) {
  const std::vector<std::string> known{"points", "spacing", "pml_points"};
  EXPECT_EQ(suggest("Spaceing", known), "did you mean 'spacing'?");
  EXPECT_EQ(suggest("pml", known), "did you mean 'pml_points'?");
  EXPECT_EQ(suggest("colour", known), "choose from: points, spacing, pml_points");
}

TEST(Text, PrefixesRollOver) {
  EXPECT_EQ(with_prefix(999.7e6, "B"), "1 GB");
  EXPECT_EQ(with_prefix(12, "B"), "12 B");
}

TEST(Hash, ChecksumSeesPlaceAndValueButNotTheSignOfZero) {
  EXPECT_EQ(checksum_term(5, -0.0), checksum_term(5, 0.0));
  EXPECT_NE(checksum_term(1, 2.0) + checksum_term(2, 3.0),
            checksum_term(1, 3.0) + checksum_term(2, 2.0));
  EXPECT_NE(checksum_term(1, 1.0), checksum_term(1, 1.0 + 0x1p-52));
}

}  // namespace
}  // namespace ridgepoint::test
