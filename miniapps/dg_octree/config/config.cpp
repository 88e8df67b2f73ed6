#include "miniapps/dg_octree/config/config.hpp"

#include "common/base/text.hpp"
#include "miniapps/dg_octree/forest/octant.hpp"

namespace ridgepoint::dg {
namespace {

using deck::Node;

constexpr Index most_steps = 1'000'000'000;

Quantity read_with_unit(const Node& node, const Node& define, const std::string& unit = "") {
  return {deck::read_quantity(node, define), unit};
}

/// Whether a key is given. It must not be, unless it `applies`.
bool given(const Node& node, bool applies, const char* with) {
  const bool is_given = node.given() && !(node.is_map() && node.children.empty());
  if (is_given && !applies) throw node.error("this key can be used only with {}", with);
  return is_given;
}

void read_brick(const Node& node, MeshConfig& mesh) {
  const bool brick = mesh.shape == Shape::brick;
  if (given(node["trees"], brick, "'forest: brick'") || brick)
    mesh.trees = node["trees"].integers(1, 200);
  for (int axis = 0; axis < 3; ++axis) {
    mesh.size[axis] = static_cast<double>(mesh.trees[axis]);
    mesh.periodic[axis] = given(node["periodic"], brick, "'forest: brick'")
                              ? node["periodic"].triple()[axis].flag()
                              : mesh.shape == Shape::periodic;
  }
  if (given(node["size"], brick, "'forest: brick'")) mesh.size = node["size"].lengths();
}

MeshConfig read_mesh(const Node& node, const Node& define) {
  using enum Shape;
  MeshConfig mesh{.warp = node["warp"].number(),
                  .level = static_cast<int>(node["level"].integer(0, deepest_level)),
                  .full_balance = node["balance"].choice<bool>({{"face", false}, {"full", true}}),
                  .where = node.location()};
  if (node.one_key_of({"forest", "file"}) == "file") {
    mesh.shape = file;
    mesh.file = node["file"].file();
  } else {
    mesh.shape = node["forest"].choice<Shape>({{"unit", unit},
                                               {"periodic", periodic},
                                               {"brick", brick},
                                               {"rotcubes", rotcubes},
                                               {"shell", shell}});
  }
  mesh.allows_cracks =
      given(node["cracks"], mesh.shape == file, "mesh.file") && node["cracks"].flag();
  read_brick(node, mesh);
  for (int axis = 0; axis < 3; ++axis) {
    if (mesh.warp != 0 && mesh.periodic[axis] && mesh.size[axis] != std::floor(mesh.size[axis]))
      throw node["warp"].error(
          "the warp has a period of 1 m, so mesh.size must be a whole number of metres along each "
          "periodic axis");
  }
  if (given(node["radii"], mesh.shape == shell, "'forest: shell'")) {
    const std::vector<Node> radii = node["radii"].items();
    if (radii.size() != 2 || radii[0].positive() >= radii[1].positive())
      throw node["radii"].mismatch("[inner, outer]");
    mesh.radii = {radii[0].number(), radii[1].number()};
  }
  const Node refine = node["refine"];
  if (refine.has("fractal"))
    mesh.refine.fractal =
        static_cast<int>(refine["fractal"].integer(0, deepest_level - mesh.level));
  if (refine.has("level")) mesh.refine.level = read_with_unit(refine["level"], define);
  if (refine.has("frequency")) mesh.refine.frequency = refine["frequency"].positive();
  mesh.refine.points = given(refine["points"], refine.has("frequency"), "'frequency'")
                           ? refine["points"].positive()
                           : 6;
  return mesh;
}

void read_medium(const Node& deck, Config& config) {
  const bool advection = config.equation == Equation::advection;
  const auto read = [&](const char* key, Quantity& quantity, bool applies, const char* with) {
    const Node node = deck["material"][key];
    quantity.where = node.location();
    if (given(node, applies, with))
      quantity = read_with_unit(node, deck["define"], node.name == "density" ? "kg/m^3" : "m/s");
  };
  read("density", config.material.density, !advection, "the acoustic and elastic equations");
  read("speed", config.material.speed, !advection, "the acoustic and elastic equations");
  read("shear_speed", config.material.shear_speed, config.equation == Equation::elastic,
       "'equation: elastic'");
  if (config.equation == Equation::elastic && deck["material"].has("speed") &&
      !deck["material"].has("shear_speed"))
    throw deck["material"]["shear_speed"].mismatch(
        "the S-wave speed, which the elastic equation needs when material.speed is set");
  given(deck["mesh"]["refine"]["frequency"], !advection, "the acoustic and elastic equations");

  const Node flow = deck["flow"];
  if (!given(flow, advection, "'equation: advection'")) {
    if (advection) config.flow.velocity = {1, 0.5, 0.25};
    return;
  }
  const std::string key = flow.one_key_of({"velocity", "rotation"});
  (key == "velocity" ? config.flow.velocity : config.flow.rotation) = flow[key].point();
  if (flow[key].point() == Point{}) throw flow[key].mismatch("a vector that is not zero");
  if (config.flow.rotates() && config.mesh.periodic != std::array<bool, 3>{})
    throw flow[key].error(
        "a rotating flow cannot be used on a periodic mesh; choose a mesh that is not periodic, or "
        "use flow.velocity");
}

void read_start(const Node& deck, Config& config) {
  using enum Start;
  config.start = deck["problem"].choice<Start>(
      {{"plane_wave", plane_wave}, {"free_stream", free_stream}, {"custom", custom}});
  if (config.start != custom && !config.material.is_uniform())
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
    const auto kind = node.choice<Boundary>(
        {{"reflecting", reflecting}, {"free", free}, {"absorbing", absorbing}, {"exact", exact}});
    if (kind == exact && config.start == Start::custom)
      throw node.error(
          "a custom problem has no exact solution to impose on the boundary; choose another "
          "boundary condition");
    if (config.equation == Equation::advection && (kind == reflecting || kind == free))
      throw node.error(
          "the advection equation supports only the boundary conditions 'absorbing' and 'exact'");
    return kind;
  };
  config.boundary = deck.has("boundary")            ? read_kind(deck["boundary"])
                    : config.start == Start::custom ? absorbing
                                                    : exact;
  for (const Node& item : deck["boundaries"].items()) {
    config.patches.push_back({{{.formula = deck::read_formula(item["where"], deck["define"]),
                                .where = item["where"].location()}},
                              read_kind(item["kind"])});
  }
}

Source read_source(const Node& node, Equation equation) {
  const bool elastic = equation == Equation::elastic;
  const Node ricker = node["wavelet"]["ricker"];
  Source source{node["position"].point(),
                {1, 0, 0},
                ricker["frequency"].positive(),
                0,
                node["position"].location()};
  source.delay = ricker.has("delay") ? ricker["delay"].number() : 1.5 / source.frequency;
  if (given(node["amplitude"], !elastic, "the acoustic and advection equations; use 'force'"))
    source.strength[0] = node["amplitude"].number();
  if (given(node["force"], elastic, "'equation: elastic'") || elastic)
    source.strength = node["force"].point();
  return source;
}

TimeConfig read_time(const Node& node) {
  TimeConfig time{.cfl = node["cfl"].positive(),
                  .check_every = node["check_every"].integer(1, most_steps),
                  .where = node.location()};
  if (node.has("dt")) time.dt = node["dt"].positive();
  if (node.has("steps")) {
    time.steps = node["steps"].integer(0, most_steps);
  } else {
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
  given(deck["sources"], config.start == Start::custom, "'problem: custom'");
  for (const Node& item : deck["sources"].items())
    config.sources.push_back(read_source(item, config.equation));
  for (const Node& item : deck["receivers"]["positions"].items())
    config.receivers.push_back(item.point());
  config.receivers_where = deck["receivers"]["positions"].location();
  config.time = read_time(deck["time"]);
  if (const Node least = deck["accuracy"]["nodes_per_wavelength"]; least.given())
    config.least_nodes = least.number();
  config.adapt = read_adapt(deck["adapt"], config.mesh.level);
  config.snapshot_every = deck["snapshots"]["every"].integer(0, most_steps);
  config.final_snapshot = deck["snapshots"]["final"].flag();
  config.checkpoint = read_checkpoint_config(deck);
  config.identity =
      identity_of(deck, {"equation", "degree", "mesh", "define", "material", "flow", "problem",
                         "initial", "boundary", "boundaries", "sources", "receivers", "adapt"});
  return config;
}

}  // namespace ridgepoint::dg
