#include "common/io/table.hpp"

#include "common/io/text_lines.hpp"
#include "tests/support.hpp"

namespace ridgepoint::test {
namespace {

Table table_of(const std::string& text) {
  return {
      text_lines(text, "t.csv"), {"x", "y", "z", "easting", "northing", "depth", "time"}, "t.csv"};
}

std::vector<double> column(const std::string& text, const std::string& name,
                           std::size_t otherwise) {
  const Table table = table_of(text);
  return table.numbers({table.find({name}).value_or(Table::Column{otherwise, ""}).index});
}

std::string as_utf16(const std::string& text) {
  std::string bytes = "\xFF\xFE";
  for (const char c : text) bytes += {c, '\0'};
  return bytes;
}

TEST(Table, ReadsTheSameNumbersHoweverTheyWereSaved) {
  for (const std::string& text : std::vector<std::string>{
           "x,y,z\n1,2.5,3\n4,-1250,6\n",
           "\xEF\xBB\xBFX , Y , Z\r\n1 , 2.5 , 3\r\n\r\n,,\r\n4 , -1.25e3 , 6",
           "Survey 12, line 7\n\nname;y (m);x;z\n\"a;b\";2,5;1;3\nc;-1250;4;6;\n",
           "# made by hand\n# y x z\n 2.5\t1  3 # first\n\u22121.25D+03 4 6\r",
           "1 2,5 3\n4 -1250 6\n", "1,2.5,3\n4,-1250,6\n",
           "name\tx\ty\tz\nWell 3\t1\t2.5\t3\nWell 4\t4\t-1250\t6\n",
           "x,y,z\n\"1\",\"2,5\",\"3\"\nx,y,z\n4,-1250,6\n", "1 2.5 3 #first\n4 -1250 6 #second\n",
           "name,x,y,z\nWell #3,1,2.5,3\nWell #4,4,-1250,6\n",
           "\"y\" \"x\" \"z\"\n\"1\" 2.5 1 3\n\"2\" -1250 4 6\n",
           "# y, x, z of each station\n2.5 1 3\n-1250 4 6\n",
           "y_error,y,x,note\n9,2.5,1,\n9,-1250,4,late\n",
           as_utf16("x\ty\tz\r\n1\t2.5\t3\r\n4\t-1250\t6\r\n")}) {
    EXPECT_THAT(column(text, "y", 1), ElementsAre(2.5, -1250)) << text;
  }
}

TEST(Table, HeadingsGiveUnits) {
  const Table table = table_of("x [km] y_ft z\n1 2 3\n");
  const auto unit = [&](const char* name) {
    return table.find({name}).value_or(Table::Column{0, "?"}).unit;
  };
  EXPECT_EQ(unit("x"), "km");
  EXPECT_EQ(unit("y"), "ft");
  EXPECT_EQ(unit("z"), "");
}

TEST(Table, FindsItsHeaderAboveRulesAndRemarks) {
  for (const std::string between :
       {"", "\n", "# -----\n", "---- ---- ----\n", "# made by hand\n"}) {
    for (const std::string header : {"# northing easting depth\n", "northing easting depth\n"})
      EXPECT_THAT(column(header + between + "1 2 3\n", "easting", 0), ElementsAre(2)) << between;
  }
}

TEST(Table, TakesUnitsFromARowBelowTheHeader) {
  const auto unit = [](const std::string& text, const char* name) {
    return table_of(text).find({name}).value_or(Table::Column{0, "?"}).unit;
  };
  EXPECT_EQ(unit("time,value\nms,m3/s\n0,0\n", "time"), "ms");
  EXPECT_EQ(unit("# time(ms) value\n\n0 0\n", "time"), "ms");
  EXPECT_EQ(unit("easting,northing,depth\n\nkm,km,m\n1,2,3\n", "northing"), "km");
  EXPECT_EQ(unit(",km,km,m\nname,x,y,z\nA,1,2,3\n", "y"), "km");
  EXPECT_EQ(unit("x in km,y in ft\n1,2\n", "y"), "ft");
  EXPECT_EQ(unit("# x y z q\n# [nm] [nm] [nm] [e]\n1 2 3 4\n", "y"), "nm");
}

TEST(Table, LosesNoLeadingRow) {
  const auto message = [](const std::string& text) {
    return refusal([&] { column(text, "x", 0); });
  };
  EXPECT_THAT(message("x,y,z\n1;2;3\n4,5,6\n7,8,9\n"), HasSubstr("t.csv:2: this row has 1 cell"));
  EXPECT_THAT(message("x y z\n1,2,3\n4 5 6\n7 8 9\n"), HasSubstr("t.csv:2: this row has 1 cell"));
  EXPECT_THAT(message("1,2,3\n4 5 6\n7 8 9\n"), HasSubstr("t.csv:1: this row has 1 cell"));
  EXPECT_THAT(message("n/a\n1\n2\n"), HasSubstr("t.csv:1: expected a number"));
  EXPECT_THAT(message("y x z\nall in m\n1 2 3\n"), HasSubstr("t.csv:2: expected a number"));
  EXPECT_THAT(message("name,x,y\n#1,1,2\nA2,3,4\n"), HasSubstr("t.csv:2: '#1,1,2' may be"));
  EXPECT_THAT(column("name,x,y\n\"#1\",1,2\n# A2,3,4\n", "x", 0), ElementsAre(1));
  EXPECT_THAT(column("x,y\n#1,2\n3,4\n", "x", 0), ElementsAre(3));
}

TEST(Table, DropsNoRowThatLooksLikeACommentOrABlank) {
  const auto message = [](const std::string& text) {
    return refusal([&] { column(text, "x", 0); });
  };
  EXPECT_THAT(message("x;y;z\n10;20;30\n#NV;21;31\n"),
              HasSubstr("t.csv:3: '#NV;21;31' may be a row"));
  EXPECT_THAT(message("#N/A 2 3\n4 5 6\n"), HasSubstr("t.csv:1:"));
  EXPECT_THAT(message("x\n0\n\"\"\n1\n"), HasSubstr("t.csv:3: expected a number"));
  EXPECT_THAT(message("id,x\n1,10\n2,11\n,21\n"), HasSubstr("t.csv:4: this row may be the total"));
  EXPECT_THAT(message("x;y\n980;1\n1.250;2\n"),
              AllOf(HasSubstr("t.csv:3"), HasSubstr("thousands")));
}

TEST(Table, TextInOtherCellsDoesNoHarm) {
  for (const std::string text :
       {"x,y,note\n1,2,moved; wet\n3,4,ok\n", "line,x,y,z\n1 101,1,0,0\n1 102,3,0,0\n",
        "x,y,method\n1,2,Total station\n3,4,GPS\n", "name,x\nLine 1 #3,1\nLine 1 #4,3\n",
        "x,cost\n1,\"1,250\"\n3,4\n", "Exported 30 Dec 2026\nx y z\n1 0 0\n3 0 0\n",
        "\"x\"\n\"1\" 1\n\"2\" 3\n"})
    EXPECT_THAT(column(text, "x", 0), ElementsAre(1, 3)) << text;
}

TEST(Table, NoticesAUnitInAnyRemark) {
  for (const std::string text :
       {"x y # km\n1 2\n", "1 2 # km\n", "1 2\n# all in km\n", "# Line 12 (km)\nx,y\n1,2\n",
        "# Survey 2024\n# km\n1 2\n", "x,y,xy_units\n1,2,km\n"})
    EXPECT_THAT(table_of(text).remarked_units(), testing::Contains("km")) << text;
  EXPECT_THAT(table_of("# 12 km long\n1 2\n").remarked_units(),
              testing::Not(testing::Contains("km")));
}

TEST(Table, RefusesARowThatDoesNotFit) {
  const auto message = [](const std::string& text) { return refusal([&] { table_of(text); }); };
  EXPECT_THAT(message("Station ID x y z gain\nA1 10 20 30 1\n"),
              HasSubstr("t.csv:2: this row has 5 cells"));
  EXPECT_THAT(message("id a x y z b\n1 5 10 20 30 1\n2   11 21 31 1\n"),
              HasSubstr("t.csv:3: this row has 5"));
  EXPECT_THAT(message("id,a,x,y,z,b\n1,5,10,20,30,1\n2,11,21,31,1\n"),
              HasSubstr("t.csv:3: this row has 5"));
  EXPECT_THAT(message("x,y,z\n10,20,30\nEnd of file\n"), HasSubstr("t.csv:3: this row has 1 cell"));
  EXPECT_THAT(message("name,x,y\nA,1,2\nB,3,4\nTotal:,4,6\n"),
              HasSubstr("t.csv:4: this row's name"));
}

TEST(Table, RefusesWhatIsDoubtfulWithItsLine) {
  const auto message = [](const std::string& text) {
    return refusal([&] { column(text, "y", 1); });
  };
  EXPECT_THAT(message("x\ty\n1\t1,250\n"), AllOf(HasSubstr("t.csv:2"), HasSubstr("thousands")));
  EXPECT_THAT(message("x;y\n1;2,5\n1;1.250\n"), AllOf(HasSubstr("t.csv:3"), HasSubstr("one mark")));
  EXPECT_THAT(refusal([] { return table_of("x;y;z\n1;1.250;300\n").numbers({0, 1, 2}); }),
              AllOf(HasSubstr("t.csv:2"), HasSubstr("thousands")));
  EXPECT_THAT(column("n;y;z\n1;1.250;300.000\n", "y", 1), ElementsAre(1.25));
  EXPECT_THAT(message("0,1,2\n4,5,6\n"), HasSubstr("t.csv:1: this row may be data or only number"));
  EXPECT_THAT(message("x,y,z\n1,2,3\n4,,6\n"), HasSubstr("t.csv:3: expected a number in column 2"));
  EXPECT_THAT(message("x,y,z\n1,n/a,n/a\n4,5,6\n"), HasSubstr("t.csv:2: expected a number"));
  EXPECT_THAT(message("x,y,z\n1,2,3\n4,5,5,6\n"), HasSubstr("t.csv:3: this row has 4 cells"));
  EXPECT_THAT(message("y,Y,z\n1,2,3\n"), HasSubstr("both a column"));
  EXPECT_THAT(message("x,y,z\n"), HasSubstr("no table of numbers"));
  EXPECT_THAT(message(std::string("PK\3\4\0\0", 6)), HasSubstr("not a text file"));
}

}  // namespace
}  // namespace ridgepoint::test
