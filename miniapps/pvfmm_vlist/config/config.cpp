#include "miniapps/pvfmm_vlist/config/config.hpp"

#include <limits>

#include "miniapps/pvfmm_vlist/operators/surface.hpp"

namespace ridgepoint::fmm {
namespace {

constexpr Index most_particles = Index{1} << 48U;
constexpr Index deepest_full_tree = 16;

void refuse(const deck::Node& node, const char* key, const char* reason) {
  if (node.has(key)) throw node[key].error("{}; leave it out", reason);
}

std::vector<std::string> read_names(const deck::Node& node, std::size_t count, const char* what) {
  if (!node.given()) return {};
  std::vector<std::string> names;
  for (const deck::Node& item : node.is_list() ? node.items() : std::vector{node})
    names.push_back(item.text());
  if (names.size() != count) throw node.error("expected {}, but found {}", what, names.size());
  return names;
}

ParticleConfig read_particles(const deck::Node& node, int components, const Method& method) {
  if (!node.given()) throw node.mismatch("{distribution: ..., count: ...} or {file: ...}");
  if (node.one_key_of({"distribution", "file"}) == "file") {
    refuse(node, "count", "the number of points is taken from the file");
    const char* const columns = components == 0   ? "3 columns, for x, y and z"
                                : components == 1 ? "4 columns, for x, y, z and the charge"
                                                  : "6 columns, for x, y, z and the force";
    return {
        ParticleFile{node["file"].file(), read_names(node["columns"], 3 + components, columns),
                     components == 0
                         ? read_names(node["datasets"], 1, "1 name, for the positions")
                         : read_names(node["datasets"], 2, "2 names, for positions and densities")},
        components, node["file"].location()};
  }
  for (const char* const key : {"columns", "datasets"})
    refuse(node, key, "this key can be used only with 'file'");
  const auto distribution =
      node["distribution"].choice<Distribution>({{"uniform", Distribution::uniform},
                                                 {"ellipsoid", Distribution::ellipsoid},
                                                 {"sphere", Distribution::sphere},
                                                 {"plummer", Distribution::plummer}});
  const auto seed =
      static_cast<std::uint64_t>(node["seed"].integer(0, std::numeric_limits<Index>::max()));
  return {Generator{distribution, node["count"].integer(1, most_particles), seed,
                    method.period.value_or(Point{1, 1, 1})},
          components, node["count"].location()};
}

Quantity read_quantity(const deck::Node& deck) {
  const bool stokes = deck["kernel"].choice<bool>({{"laplace", false}, {"stokes", true}});
  const bool gradient = deck["gradient"].flag();
  if (stokes && gradient)
    throw deck["gradient"].error(
        "only the laplace kernel can compute a gradient; leave this key out");
  if (!stokes && deck["viscosity"].number() != 1)
    throw deck["viscosity"].error("only the stokes kernel uses a viscosity; leave this key out");
  if (stokes) return Quantity::velocity;
  return gradient ? Quantity::potential_and_gradient : Quantity::potential;
}

bool is_single(const deck::Node& precision, bool otherwise) {
  return precision.given() ? precision.choice<bool>({{"double", false}, {"single", true}})
                           : otherwise;
}

Method read_method(const deck::Node& deck) {
  const deck::Node vlist = deck["vlist"];
  const bool single = is_single(deck["precision"], false);
  Method method{.quantity = read_quantity(deck),
                .viscosity = deck["viscosity"].positive(),
                .single_precision_sums = single,
                .vlist = {.single_precision = is_single(vlist["precision"], single),
                          .block = vlist["block"].integer(1, 100'000),
                          .prefetch = vlist["prefetch"].flag()}};
  if (deck.has("accuracy")) {
    const double accuracy = deck["accuracy"].positive();
    const bool may_round = !deck.has("order") && !deck.has("precision") && !vlist.has("precision");
    deck::at_key(deck["accuracy"].location(), [&] { method.aim_at(accuracy, may_round); });
  }
  if (deck.has("order"))
    method.order = static_cast<int>(deck["order"].integer(lowest_order, highest_order));
  if (deck.has("max_per_leaf"))
    method.max_per_leaf = deck["max_per_leaf"].integer(1, most_particles);
  if (deck.has("periodic")) {
    method.period = deck["periodic"].lengths();
    deck::at_key(deck["periodic"].location(), [&] { method.require_a_tiling(); });
  }
  return method;
}

/// One particle in each box of the last level.
void read_full_tree(const deck::Node& deck, Config& config) {
  const deck::Node depth = deck["tree"]["depth"];
  if (config.mode != Mode::vlist)
    throw depth.error("this key can be used only with 'mode: vlist'; give 'particles' instead");
  constexpr auto reason =
      "this key conflicts with tree.depth, which already defines the tree (--set tree={} removes "
      "tree.depth)";
  for (const char* const key : {"particles", "targets"}) refuse(deck, key, reason);
  if (config.method.max_per_leaf != 1) refuse(deck, "max_per_leaf", reason);
  const Index leaves = Index{1} << 3 * depth.integer(2, deepest_full_tree);
  config.sources = {Generator{Distribution::lattice, leaves, 0},
                    density_components(config.method.quantity), depth.location()};
  config.method.max_per_leaf = 1;
}

}  // namespace

Config read_config(const deck::Node& deck) {
  Config config{.mode = deck["mode"].choice<Mode>({{"fmm", Mode::fmm}, {"vlist", Mode::vlist}}),
                .method = read_method(deck),
                .evaluations = deck["evaluations"].integer(1, 1'000'000),
                .samples = deck["error_samples"].integer(1, 1'000'000),
                .writes_fields = deck["output"]["fields"].flag()};
  if (config.mode == Mode::vlist) {
    refuse(deck, "accuracy", "mode vlist runs at a fixed 'order' and cannot aim for an accuracy");
    refuse(deck, "periodic", "mode vlist runs in open space");
  }
  if (deck["tree"].has("depth")) {
    read_full_tree(deck, config);
    return config;
  }
  config.sources =
      read_particles(deck["particles"], density_components(config.method.quantity), config.method);
  if (deck.has("targets")) config.targets = read_particles(deck["targets"], 0, config.method);
  return config;
}

}  // namespace ridgepoint::fmm
