#include "miniapps/stencil_idioms/config/config.hpp"

#include "common/base/text.hpp"
#include "common/model/sampling.hpp"
#include "common/parallel/device.hpp"
#include "common/parallel/threads.hpp"

namespace ridgepoint::idioms {
namespace {

constexpr Index longest_row = 2'000'000'000;  // a place in it fits 32 bits
constexpr double most_points = 1e15;

/// A single value stands for a list of one.
std::vector<deck::Node> one_or_more(const deck::Node& node) {
  if (!node.is_list()) return {node};
  if (node.children.empty()) throw node.mismatch("at least one value");
  return node.items();
}

std::vector<Idiom> read_idioms(const deck::Node& deck, bool sweeping) {
  const std::vector<std::string> known = idiom_names();
  const deck::Node kernel = deck["kernel"];
  std::vector<std::string> names = known;
  if (lower_case(kernel.scalar) != "all") {
    names.clear();
    for (const deck::Node& item : one_or_more(kernel))
      names.push_back(known[item.word_among(known)]);
  }
  std::vector<Idiom> idioms;
  for (const std::string& name : names) {
    for (const deck::Node& count : one_or_more(deck["streams"])) {
      Idiom idiom = make_idiom(name, static_cast<int>(count.integer(1, most_streams)));
      if (std::ranges::count(idioms, idiom.label(), &Idiom::label) == 0) idioms.push_back(idiom);
    }
  }
  if (idioms.size() > 1 && !sweeping) {
    throw(names.size() > 1 ? kernel : deck["streams"])
        .error(
            "several values need a sweep; add 'sweep: {{working_sets: levels}}', or give only one "
            "value");
  }
  return idioms;
}

Index3 read_extents(const deck::Node& node) {
  const std::vector<deck::Node> items = one_or_more(node);
  if (items.size() > 3) throw node.mismatch("up to three whole numbers");
  Index3 points{1, 1, 1};
  double total = 1;
  for (std::size_t axis = 0; axis < items.size(); ++axis) {
    points[axis] = items[axis].integer(1, axis == 0 ? longest_row : longest_axis);
    total *= static_cast<double>(points[axis]);
  }
  if (total > most_points)
    throw node.error("a grid of {:.3g} points is too large; use fewer points", total);
  return points;
}

Index3 default_points(const Idiom& idiom) {
  constexpr std::array<Index3, 3> by_dimensions{
      {{1 << 24, 1, 1}, {4096, 4096, 1}, {256, 256, 256}}};
  return by_dimensions[idiom.dimensions - 1];
}

SweepConfig read_sweep(const deck::Node& deck) {
  const deck::Node node = deck["sweep"];
  if (deck["grid"].has("points"))
    throw deck["grid"]["points"].error(
        "a sweep chooses its own grids; remove either grid.points or 'sweep'");
  if (deck["output"]["state"].flag())
    throw deck["output"]["state"].error(
        "a sweep has no final state to write; remove either output.state or 'sweep'");
  SweepConfig sweep{.threads = model::doubling_up_to(thread_count()),
                    .seconds = node["seconds"].positive(),
                    .rounds = node["rounds"].integer(1, 1000)};
  if (lower_case(node["working_sets"].scalar) != "levels") {
    for (const deck::Node& size : one_or_more(node["working_sets"]))
      sweep.working_sets.push_back(size.integer(1024, Index{1} << 40U));
  }
  if (node.has("threads")) {
    sweep.threads.clear();
    for (const deck::Node& count : one_or_more(node["threads"])) {
      sweep.threads.push_back(static_cast<int>(count.integer(1, 1'000'000)));
      if (sweep.threads.back() > thread_count())
        throw count.error("a rank has only {}; raise OMP_NUM_THREADS",
                          format_count(thread_count(), "thread"));
    }
  }
  return sweep;
}

}  // namespace

std::string Config::tuned() const {
  if (memory_is_separate()) return "portable";
  return !sweep && idioms.front().ladder == Ladder::time_blocked ? "time_blocked" : "simd";
}

Config read_config(const deck::Node& deck) {
  Config config{.idioms = read_idioms(deck, deck.has("sweep")),
                .value_bytes = deck["precision"].choice<int>({{"double", 8}, {"single", 4}}),
                .seed = static_cast<std::uint64_t>(deck["seed"].integer(0, Index{1} << 53U)),
                .grid_key = deck["grid"]["points"].location(),
                .steps = deck["time"]["steps"].integer(0, 1'000'000'000),
                .write_state = deck["output"]["state"].flag()};
  config.points = deck["grid"].has("points") ? read_extents(deck["grid"]["points"])
                                             : default_points(config.idioms.front());
  if (deck["tiles"].has("points")) config.tiles.points = read_extents(deck["tiles"]["points"]);
  if (deck["tiles"].has("steps")) config.tiles.steps = deck["tiles"]["steps"].integer(1, 256);
  if (deck.has("sweep")) config.sweep = read_sweep(deck);
  return config;
}

}  // namespace ridgepoint::idioms
