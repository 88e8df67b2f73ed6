#include "miniapps/xgc_push/config/config.hpp"

#include <cmath>
#include <numeric>

#include "common/base/text.hpp"

namespace ridgepoint::xgc {
namespace {

using deck::Node;

double number_within(const Node& node, double least, double most) {
  if (!(node.number() >= least && node.number() <= most))
    throw node.mismatch(fmt::format("a number from {:g} to {:g}", least, most));
  return node.number();
}

InputFile input_file(const Node& node) { return {node.file(), node.location()}; }

Solovev read_solovev(const Node& node) {
  const double major = number_within(node["major_radius"], 1e-3, 1e4);
  const Solovev shape{
      .major_radius = major,
      .minor_radius = number_within(node["minor_radius"], 1e-4 * major, widest_solovev * major),
      .field = number_within(node["field"], -1e4, 1e4),
      .elongation = number_within(node["elongation"], 0.25, 4),
      .safety_factor = number_within(node["safety_factor"], 1e-2, 1e3),
      .points_in_r = static_cast<int>(node["points"].integer(least_flux_points, most_flux_points))};
  if (std::abs(shape.field) < 1e-6)
    throw node["field"].error("the magnetic field must be at least 1e-6 T in magnitude");
  return shape;
}

void read_mesh_keys(const Node& mesh, Config& config) {
  if (mesh.one_key_of({"nodes", "cells"}) == "nodes") {
    if (mesh.has("wall"))
      throw mesh["wall"].error(
          "this key can be used only with a generated mesh (mesh.cells); the wall of a mesh from "
          "files is its outer edge");
    config.nodes = input_file(mesh["nodes"]);
    config.elements = input_file(mesh["elements"]);
    return;
  }
  if (mesh.has("elements"))
    throw mesh["elements"].error("this key can be used only with mesh.nodes, not with mesh.cells");
  config.rings = {mesh["cells"].integer(24, most_triangles / 2),
                  mesh.has("wall") ? number_within(mesh["wall"], 1.01, 1.25) : 1.1,
                  mesh["cells"].location()};
}

PotentialConfig read_potential(const Node& node, int planes) {
  PotentialConfig potential{.amplitude = number_within(node["amplitude"], -1e6, 1e6)};
  const int highest = (planes - 1) / 2;
  for (const Node& mode : node["modes"].items()) {
    potential.modes.push_back({static_cast<int>(mode["m"].integer(-10'000, 10'000)),
                               static_cast<int>(mode["n"].integer(-highest, highest)),
                               mode.has("weight") ? number_within(mode["weight"], 1e-9, 1e9) : 1,
                               mode.has("phase") ? mode["phase"].number() : 0});
  }
  if (potential.amplitude != 0 && potential.modes.empty())
    throw node["modes"].error("give at least one mode, or set potential.amplitude to 0");
  return potential;
}

ParticlesConfig read_particles(const Node& node) {
  ParticlesConfig particles{
      .energy = number_within(node["energy_ev"], 1e-6, 1e5),
      .seed = static_cast<std::uint64_t>(node["seed"].integer(0, Index{1} << 53U)),
      .where = node.location()};
  if (node.one_key_of({"count", "list"}) == "count") {
    particles.count = node["count"].integer(1, most_particles);
    return particles;
  }
  for (const Node& row : node["list"].items()) {
    if (!row.is_list() || row.children.size() != 4) throw row.mismatch("[R, phi, Z, pitch]");
    const std::vector<Node> cells = row.items();
    particles.list.push_back({{cells[0].number(), cells[2].number()},
                              number_within(cells[1], -1e6, 1e6),
                              number_within(cells[3], -1, 1),
                              row.location()});
  }
  particles.count = std::ssize(particles.list);
  if (particles.count == 0)
    throw node["list"].error("the list is empty; give at least one particle");
  return particles;
}

void read_time(const Node& time, Config& config) {
  if (time.has("dt")) config.dt = number_within(time["dt"], 1e-20, 1);
  config.subcycles = time["subcycles"].integer(1, 1'000'000);
  if (time.has("steps")) {
    config.steps = time["steps"].integer(0, most_steps);
  } else {
    if (!time.has("end")) throw time.error("give time.steps or time.end");
    config.end = time["end"].positive();
  }
}

int read_domains(const Node& node, int planes, int ranks) {
  if (!node.given()) return std::gcd(planes, ranks);
  const auto domains = static_cast<int>(node.integer(1, planes));
  if (ranks % domains != 0)
    throw node.error(
        "the number of domains, {}, does not divide the {}; choose a divisor of the number "
        "of ranks",
        domains, format_count(ranks, "rank"));
  return domains;
}

}  // namespace

Config read_config(const Node& deck, int ranks) {
  Config config;
  if (const Node source = deck["equilibrium"]; source.one_key_of({"file", "solovev"}) == "file") {
    config.geqdsk = input_file(source["file"]);
    if (source.has("smoothing")) config.smoothing = source["smoothing"].integer(0, 1000);
  } else {
    if (source.has("smoothing"))
      throw source["smoothing"].error("this key can be used only with equilibrium.file");
    config.solovev = read_solovev(source["solovev"]);
  }
  read_mesh_keys(deck["mesh"], config);
  config.planes = static_cast<int>(deck["planes"].integer(8, 4096));
  config.potential = read_potential(deck["potential"], config.planes);
  config.particles = read_particles(deck["particles"]);
  read_time(deck["time"], config);
  config.domains = read_domains(deck["parallel"]["domains"], config.planes, ranks);
  config.tolerance = deck["diagnostics"]["tolerance"].positive();
  config.orbits = std::min(deck["output"]["orbits"].integer(0, 100), config.particles.count);
  config.output_fields = deck["output"]["fields"].flag();
  config.output_particles = deck["output"]["particles"].flag();
  config.checkpoint = read_checkpoint_config(deck);
  config.identity = identity_of(deck, {"planes", "potential", "particles"});
  return config;
}

}  // namespace ridgepoint::xgc
