#include "miniapps/dg_octree/config/config.hpp"

#include "common/base/text.hpp"
#include "common/deck/time_steps.hpp"
#include "miniapps/dg_octree/config/readers.hpp"
#include "miniapps/dg_octree/forest/octant.hpp"

namespace ridgepoint::dg {
namespace {

using deck::Node;

void read_start(const Node& deck, Config& config) {
  using enum Start;
  config.start = deck["problem"].choice<Start>(
      {{"plane_wave", plane_wave}, {"free_stream", free_stream}, {"custom", custom}});
  if (config.start != custom && !config.has_uniform_material())
    throw deck["problem"].error(
        "this problem's exact solution needs a uniform material; use 'problem: custom'");
  for (int axis = 0; axis < 3; ++axis) {
    if (config.start == plane_wave && config.mesh.periodic[axis] &&
        config.mesh.size[axis] != std::floor(config.mesh.size[axis]))
      throw deck["problem"].error(
          "the plane wave repeats every 1 m, so mesh.size must be a whole number of metres along "
          "each periodic axis");
  }
  const std::vector<std::string> names = unknown_names(config.equation);
  config.initial.resize(names.size());
  if (!given(deck["initial"], config.start == custom, "'problem: custom'")) return;
  for (const Node& node : deck["initial"].children) {
    const auto name = std::ranges::find(names, node.name);
    if (name == names.end())
      throw node.error("the {} equation has no such unknown; {}", name_of(config.equation),
                       suggest(node.name, names));
    config.initial[name - names.begin()] = read_with_unit(node, deck["define"]);
  }
}

void read_boundaries(const Node& deck, Config& config) {
  using enum Boundary;
  const auto read_kind = [&](const Node& node) {
    const auto kind = node.choice<Boundary>({{"reflecting", reflecting},
                                             {"free", free},
                                             {"absorbing", absorbing},
                                             {"exact", exact},
                                             {"pml", pml}});
    if (kind == pml && config.start != Start::custom)
      throw node.error("this condition can be used only with 'problem: custom'");
    if (kind == exact && config.start == Start::custom)
      throw node.error(
          "a custom problem has no exact solution to impose on the boundary; choose another "
          "boundary condition");
    if (config.equation == Equation::advection && kind != absorbing && kind != exact)
      throw node.error(
          "the advection equation supports only the boundary conditions 'absorbing' and 'exact'");
    return kind;
  };
  const Boundary open = config.equation == Equation::advection ? absorbing : pml;
  config.boundary = deck.has("boundary")            ? read_kind(deck["boundary"])
                    : config.start == Start::custom ? open
                                                    : exact;
  config.boundary_where = deck["boundary"].location();
  for (const Node& item : deck["boundaries"].items()) {
    BoundaryPatch& patch = config.patches.emplace_back();
    if (item.one_key_of({"where", "group"}) == "group") {
      patch.group = read_group(item["group"], config);
    } else {
      patch.group.where = item["where"].location();
      patch.where = {{.formula = deck::read_formula(item["where"], deck["define"]),
                      .where = patch.group.where}};
    }
    patch.kind = read_kind(item["kind"]);
  }
  const Node layers = deck["pml"];
  if (layers.has("points")) config.pml.points = layers["points"].integer(2, 200);
  if (layers.has("multiaxial")) {
    config.pml.multiaxial = layers["multiaxial"].number();
    if (config.pml.multiaxial < 0 || config.pml.multiaxial > 1)
      throw layers["multiaxial"].mismatch("a number from 0 to 1");
  }
}

AccuracyConfig read_accuracy(const Node& node) {
  AccuracyConfig accuracy;
  if (node.has("tolerance")) accuracy.tolerance = accuracy.limit = node["tolerance"].positive();
  if (node.has("nodes_per_wavelength")) accuracy.nodes = node["nodes_per_wavelength"].number();
  if (accuracy.nodes.value_or(0) < 0)
    throw node["nodes_per_wavelength"].mismatch("a number that is not negative");
  return accuracy;
}

/// Checkpoints name a level that the deck leaves out as 0, and do not name the newer keys at all if
/// it leaves those out.
Identity identity_of_run(Node deck) {
  Node& mesh = *std::ranges::find(deck.children, "mesh", &Node::name);
  if (!mesh.has("level"))
    mesh.children.push_back({.kind = Node::Kind::scalar, .name = "level", .scalar = "0"});
  Identity identity =
      identity_of(deck, {"equation", "degree", "mesh", "define", "material", "flow", "problem",
                         "initial", "boundary", "boundaries", "sources", "receivers", "adapt"});
  for (const char* key : {"materials", "pml"}) {
    if (given(deck[key])) identity.push_back(identity_of(deck, {key})[0]);
  }
  return identity;
}

TimeConfig read_time(const Node& node) {
  TimeConfig time{.cfl = node["cfl"].positive(),
                  .check_every = node["check_every"].integer(1, most_steps),
                  .where = node.location()};
  if (node.has("local")) time.local = node["local"].flag();
  if (node.has("dt")) time.dt = node["dt"].positive();
  if (node.has("steps")) {
    time.steps = node["steps"].integer(0, most_steps);
  } else {
    if (!node.has("end")) throw node.error("give time.steps or time.end");
    time.end = node["end"].positive();
  }
  return time;
}

AdaptConfig read_adapt(const Node& node, int level) {
  if (!node.has("max_level") && !node.has("refine_above")) return {};
  AdaptConfig adapt{node["every"].integer(1, most_steps),
                    static_cast<int>(node["max_level"].integer(level, deepest_level)),
                    node["refine_above"].positive()};
  adapt.coarsen_below =
      node.has("coarsen_below") ? node["coarsen_below"].number() : adapt.refine_above / 8;
  if (adapt.coarsen_below >= adapt.refine_above)
    throw node["coarsen_below"].mismatch("a value less than refine_above");
  return adapt;
}

}  // namespace

std::string name_of(Equation equation) {
  return std::array{"advection", "acoustic", "elastic"}[static_cast<int>(equation)];
}

std::vector<std::string> unknown_names(Equation equation) {
  if (equation == Equation::advection) return {"q"};
  if (equation == Equation::acoustic) return {"p", "vx", "vy", "vz"};
  return {"vx", "vy", "vz", "sxx", "syy", "szz", "syz", "sxz", "sxy"};
}

std::string unit_of_unknown(Equation equation, int unknown) {
  if (equation == Equation::advection) return "1";
  return unknown_names(equation)[unknown].starts_with('v') ? "m/s" : "Pa";
}

Config read_config(const Node& deck) {
  using enum Equation;
  Config config{.mesh = read_mesh(deck["mesh"], deck["define"]),
                .degree = static_cast<int>(deck["degree"].integer(1, highest_degree)),
                .equation = deck["equation"].choice<Equation>(
                    {{"advection", advection}, {"acoustic", acoustic}, {"elastic", elastic}})};
  read_medium(deck, config);
  read_start(deck, config);
  read_boundaries(deck, config);
  read_acquisition(deck, config);
  config.time = read_time(deck["time"]);
  config.accuracy = read_accuracy(deck["accuracy"]);
  config.adapt = read_adapt(deck["adapt"], config.mesh.level);
  if (config.time.local.value_or(false) && config.adapt.every > 0)
    throw deck["time"]["local"].error("local time steps cannot be used together with `adapt`");
  config.snapshot_every = deck["snapshots"]["every"].integer(0, most_steps);
  config.final_snapshot = deck["snapshots"]["final"].flag();
  config.checkpoint = read_checkpoint_config(deck);
  config.identity = identity_of_run(deck);
  add_files_to_identity(deck, config);
  return config;
}

}  // namespace ridgepoint::dg
