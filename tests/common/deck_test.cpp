#include "common/deck/deck.hpp"

#include <numbers>

#include "common/deck/formula.hpp"
#include "tests/support.hpp"

namespace ridgepoint::test {
namespace {

deck::Node load(const std::string& text, const std::vector<std::string>& settings = {}) {
  const deck::Schema schema{{"app", "", "demo", ""},
                            {"grid.points", "", "", ""},
                            {"grid.origin", "m", "[0, 0, 1]", ""},
                            {"time.steps", "", "7", ""},
                            {"output", "", "", ""},
                            {"output.every", "", "3", ""},
                            {"output.file", "", "", ""},
                            {"items[].size", "", "2", ""},
                            {"items[].on", "", "", ""},
                            {"define.*", "", "", ""},
                            {"f", "", "", ""}};
  return deck::load(text, "decks/a.yaml", settings, schema);
}

double evaluate(const std::string& text, const Point& at) {
  const deck::Node root = load(text);
  return deck::Evaluator(deck::read_formula(root["f"], root["define"]))(at);
}

TEST(Deck, FillsInDefaultsButAddsNoOptionalSection) {
  const deck::Node root = load("items: [{on: Yes}, {size: 1e3}]");
  EXPECT_EQ(root["grid"]["origin"].point(), (Point{0, 0, 1}));
  EXPECT_EQ(root["time"]["steps"].integer(0, 9), 7);
  EXPECT_FALSE(root.has("output"));
  EXPECT_EQ(root["items"].items()[0]["size"].number(), 2);
  EXPECT_TRUE(root["items"].items()[0]["on"].flag());
  EXPECT_EQ(root["items"].items()[1]["size"].integer(0, 5000), 1000);
}

TEST(Deck, ReadsFilesAsEditorsSaveThem) {
  for (const char* text : {"\xEF\xBB\xBFtime:\r\n  steps: 4\r\n", "time:\r  steps: 4\r",
                           "---\ntime: {steps: '4'}\n...\n", "grid:\ntime: {steps: 4.0}"}) {
    EXPECT_EQ(load(text)["time"]["steps"].integer(0, 9), 4) << text;
  }
}

TEST(Deck, SetReplacesWholeValues) {
  const deck::Node root =
      load("output: {every: 9, file: x}\nitems: [{size: 1}, {size: 2}]",
           {"output={file: y}", "items[1].size=5", "items.0.size=6", "time.steps=1"});
  EXPECT_EQ(root["output"]["every"].number(), 3);
  EXPECT_EQ(root["items"].items()[0]["size"].number(), 6);
  EXPECT_EQ(root["items"].items()[1]["size"].number(), 5);
  EXPECT_EQ(root["time"]["steps"].number(), 1);
}

TEST(Deck, PathsStartWhereTheyWereWritten) {
  EXPECT_EQ(load("output: {file: x}")["output"]["file"].file(), "decks/x");
  EXPECT_EQ(load("output: {file: x}", {"output.file=y"})["output"]["file"].file(), "y");
}

TEST(Deck, ErrorsGiveFileLineKeyAndCure) {
  const auto message = [](const std::string& text, const std::vector<std::string>& settings = {}) {
    return refusal([&] { return load(text, settings)["grid"]["points"].integers(1, 99); });
  };
  EXPECT_EQ(message("app: demo\ngrid:\n  pionts: 1"),
            "decks/a.yaml:3: grid.pionts: unknown key; did you mean 'points'?");
  EXPECT_THAT(message("steps: 1"), HasSubstr("did you mean 'time.steps'"));
  EXPECT_THAT(message("grid: {points: [1, 2.5, 3]}"),
              HasSubstr(":1: grid.points[1]: expected a whole"));
  EXPECT_THAT(message("app: demo"), HasSubstr("grid.points: this key is required"));
  EXPECT_THAT(message("f: 1\n\nf: 2"),
              HasSubstr(":3: f: this key is given twice (first on line 1)"));
  EXPECT_THAT(message("app: other\nmesh: 1"), HasSubstr("this deck is for other"));
  EXPECT_THAT(message("grid: {points: [1, 2"), HasSubstr("not valid YAML"));
  EXPECT_THAT(message("f: 1\n---\nf: 2"), HasSubstr("second YAML document"));
  EXPECT_THAT(message("# nothing"), HasSubstr("empty"));
  EXPECT_THAT(message("f: 1", {"time.step=1"}), HasSubstr("--set: time.step: unknown key"));
  EXPECT_THAT(message("f: 1", {"time.steps"}), HasSubstr("expected KEY=VALUE"));
  EXPECT_THAT(message("items: [{}]", {"items.1.size=1"}), HasSubstr("from 0 to 0"));
  EXPECT_THAT(message("f: &self [*self]"), HasSubstr("check the aliases"));
}

TEST(Formula, UsesDefinitionsInAnyOrder) {
  EXPECT_DOUBLE_EQ(evaluate("define: {a: b*x, b: 'c+z', c: 2}\nf: a+y*pi", {3, 5, 7}),
                   27 + 5 * std::numbers::pi);
  EXPECT_DOUBLE_EQ(evaluate("f: 'z >= 2 ? -x^2 : log(y)'", {3, 1, 2}), -9);
  EXPECT_DOUBLE_EQ(evaluate("f: log(x)", {std::numbers::e, 0, 0}), 1);
}

TEST(Formula, RefusesWhatWouldSilentlyMeanSomethingElse) {
  const auto message = [](const std::string& text) { return refusal([&] { evaluate(text, {}); }); };
  EXPECT_THAT(message("f: 1,5*x"), HasSubstr("decimals with a point"));
  EXPECT_THAT(message("f: 'z=3 ? 1 : 2'"), HasSubstr("'=='"));
  EXPECT_THAT(message("define: {x: 1}\nf: x"), HasSubstr("built in"));
  EXPECT_THAT(message("define: {a: b, b: a}\nf: a"), HasSubstr("a -> b -> a"));
  EXPECT_THAT(message("define: {depth: 1}\nf: dpeth"), HasSubstr("did you mean 'depth'"));
  EXPECT_THAT(message("f: (1+"), HasSubstr("cannot read the formula"));
}

TEST(Deck, ASettingDisplacesWhatSaysTheSameInAnotherWay) {
  const deck::Schema schema{{"time.end", "", "", "", {"steps"}},
                            {"time.steps", "", "", "", {"end"}},
                            {"items", "", "", ""},
                            {"items[].file", "", "", "", {"ricker"}},
                            {"items[].ricker", "", "", "", {"file"}},
                            {"items[].ricker.frequency", "", "", ""},
                            {"items[].unit", "", "", ""}};
  const auto with = [&](const std::vector<std::string>& settings) {
    return deck::load("{time: {steps: 5}, items: [{file: a, unit: m}]}", "deck.yaml", settings,
                      schema);
  };
  EXPECT_FALSE(with({"time.end=2"})["time"].has("steps"));
  EXPECT_TRUE(with({"time.end="})["time"].has("steps"));
  EXPECT_FALSE(with({"time.end=2", "time.steps=3"})["time"].has("end"));
  EXPECT_FALSE(with({"items.0.ricker.frequency=2"})["items"].items()[0].has("file"));
  EXPECT_FALSE(with({"items.0.ricker.frequency=2"})["items"].items()[0].has("unit"));
  EXPECT_TRUE(with({"items.0.file=b"})["items"].items()[0].has("unit"));
}

}  // namespace
}  // namespace ridgepoint::test
