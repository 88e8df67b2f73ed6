#include "miniapps/dg_octree/config/readers.hpp"

namespace ridgepoint::dg {
namespace {

using deck::Node;

/// What `node` leaves out is taken from `fallback`.
MaterialConfig read_material(const Node& node, const Node& fallback, const Node& define,
                             Equation equation) {
  MaterialConfig material;
  const auto source_of = [&](const char* key) {
    return given(node[key]) || !given(fallback[key]) ? node[key] : fallback[key];
  };
  const auto read = [&](const char* key, Quantity& quantity, bool applies, const char* with) {
    const Node value = source_of(key);
    quantity.where = value.location();
    if (!given(value, applies, with)) return false;
    quantity = read_with_unit(value, define, value.name == "density" ? "kg/m^3" : "m/s");
    return true;
  };
  const char* const waves = "the acoustic and elastic equations";
  const bool is_elastic = equation == Equation::elastic;
  read("density", material.density, equation != Equation::advection, waves);
  const bool has_speed = read("speed", material.speed, equation != Equation::advection, waves);
  if (!has_speed && node.has("group")) throw node["speed"].mismatch("the speed of this group");
  if (!read("shear_speed", material.shear_speed, is_elastic, "'equation: elastic'") && is_elastic &&
      has_speed)
    throw node["shear_speed"].mismatch(
        "the S-wave speed, or 0 for a fluid, which the elastic equation needs beside the speed");
  return material;
}

}  // namespace

void read_medium(const Node& deck, Config& config) {
  const bool advection = config.equation == Equation::advection;
  const Node common = deck["material"];
  const std::vector<Node> groups = deck["materials"].items();
  config.has_default_material = given(common["speed"]);
  config.materials = {read_material(common, common, deck["define"], config.equation)};
  const auto has_density = [](const Node& node) { return given(node["density"]); };
  const bool needs_densities = !has_density(common) && std::ranges::any_of(groups, has_density);
  if (needs_densities && config.has_default_material)
    throw common["density"].mismatch("a density, as a group has one");
  for (const Node& item : groups) {
    if (needs_densities && !has_density(item))
      throw item["density"].mismatch("the density of this group, as another has one");
    config.materials.push_back(read_material(item, common, deck["define"], config.equation));
    config.materials.back().group = read_group(item["group"], config);
  }
  refuse_unless(deck["mesh"]["refine"]["frequency"], !advection,
                "the acoustic and elastic equations");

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

}  // namespace ridgepoint::dg
