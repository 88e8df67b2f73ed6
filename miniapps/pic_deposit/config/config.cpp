#include "miniapps/pic_deposit/config/config.hpp"

#include <cmath>

#include "common/base/text.hpp"

namespace ridgepoint::pic {
namespace {

using deck::Node;

constexpr Index most_per_cell = 10'000'000;
constexpr Index most_species = 10'000;
constexpr Index most_filter_passes = 4;

void read_scheme(const Node& deck, Config& config) {
  const Node scheme = deck["scheme"];
  config.order = config.lasers.empty() ? 1 : 2;  // see check_pulses()
  if (scheme.has("shape")) config.order = static_cast<int>(scheme["shape"].integer(1, 3));
  config.deposit = scheme["deposit"].choice<Deposit>(
      {{"esirkepov", Deposit::esirkepov}, {"direct", Deposit::direct}});
  config.single = scheme["precision"].choice<bool>({{"double", false}, {"single", true}});
  config.only = deck["only"].choice<Only>({{"step", Only::step},
                                           {"gather", Only::gather},
                                           {"deposit", Only::deposit},
                                           {"charge", Only::charge}});

  const Node order = deck["spectral"]["order"];
  const Node accuracy = deck["spectral"]["accuracy"];
  const SpectralConfig spectral{
      lower_case(order.text()) == "infinite" ? 0 : static_cast<int>(order.integer(2, 128)),
      accuracy.positive()};
  if (spectral.order % 2 != 0) throw order.mismatch("an even number, or 'infinite'");
  if (spectral.accuracy < 1e-12 || spectral.accuracy > 1e-2)
    throw accuracy.mismatch("a number from 1e-12 to 1e-2");
  const Node solver = scheme["solver"];
  const std::size_t chosen = solver.given()       ? solver.word_among({"yee", "ndfx", "psatd"})
                             : config.is_driven() ? 1
                                                  : 0;
  config.ndfx = chosen == 1;
  if (chosen == 2) config.spectral = spectral;

  const Node filter = scheme["filter"];
  config.filter = {config.is_driven() ? 1 : 0, 0, 0};
  if (filter.is_list()) config.filter = filter.integers(0, most_filter_passes);
  if (filter.given() && !filter.is_list())
    config.filter.fill(filter.integer(0, most_filter_passes));
  for (int axis = 0; axis < 3; ++axis) {
    if (config.cells[axis] == 1) config.filter[axis] = 0;
  }
}

void read_surroundings(const Node& deck, Config& config) {
  for (int axis = 0; axis < 3; ++axis) {
    const Node boundary = deck["boundaries"][std::string(1, axis_names[axis])];
    config.open[axis] = boundary.choice<bool>({{"periodic", false}, {"open", true}});
    if (config.open[axis] && config.cells[axis] == 1)
      throw boundary.error(
          "nothing varies along an axis of one cell, so it cannot be open; make it periodic");
  }
  for (const Node& laser : deck["lasers"].items())
    config.lasers.push_back(read_laser(laser, config.cells, config.size));
  const Node window = deck["window"];
  if (!window.given()) return;
  if (!window.is_map()) throw window.mismatch("keys, such as {start: 0}");
  config.window_start = window["start"].number();
  if (config.window_start < 0) throw window["start"].mismatch("a time of 0 or later");
  if (!config.open[0])
    throw window.error("a moving window does not work with a periodic x; set boundaries.x to open");
}

void refuse_combinations(const Node& deck, const Config& config) {
  const char* const feature = config.window_start      ? "a moving window"
                              : config.has_open_axis() ? "open boundaries"
                                                       : "lasers";
  if (config.spectral && !config.is_closed())
    throw deck["scheme"]["solver"].error(
        "the spectral solver psatd does not work with {}{}; use ndfx or yee", feature,
        config.window_start ? " and its open boundaries" : "");
  if (config.only != Only::step && !config.is_closed())
    throw deck["only"].error("timing one kernel alone does not work with {}; leave this key out",
                             feature);
  if (!config.window_start) return;
  const auto refuse_files = [](std::span<const Quantity> quantities) {
    for (const Quantity& quantity : quantities) {
      if (quantity.file.empty()) continue;
      throw quantity.where.error(
          "a file does not work with a moving window, because it holds only the first box; give a "
          "formula");
    }
  };
  refuse_files(config.fields);
  for (const Species& species : config.species) {
    refuse_files({&species.density, 1});
    refuse_files(species.momentum);
    refuse_files(species.thermal);
  }
}

/// A periodic box without lasers has just the entries that checkpoints of format 1 have.
Identity identity_of_run(Node deck, const Config& config) {
  Node& scheme = *std::ranges::find(deck.children, "scheme", &Node::name);
  for (const auto& [name, chosen] : {std::pair("shape", std::to_string(config.order)),
                                     std::pair("solver", std::string(solver_name(config)))}) {
    if (!scheme.has(name)) scheme.children.push_back({Node::Kind::scalar, name, {}, chosen});
  }
  Identity identity = identity_of(
      deck, {"grid", "scheme", "spectral", "only", "define", "species", "seed", "fields"});
  if (config.is_closed()) return identity;
  identity.front().second += " with open boundaries or lasers";  // which a closed run must notice
  std::ranges::copy(identity_of(deck, {"boundaries", "lasers", "window"}),
                    std::back_inserter(identity));
  return identity;
}

TimeConfig read_time(const Node& node) {
  TimeConfig time{.step_where = node[node.has("dt") ? "dt" : "cfl"].location(),
                  .end_where = node["end"].location()};
  if (node.has("cfl")) time.cfl = node["cfl"].positive();
  if (node.has("dt")) time.dt = node["dt"].positive();
  if (node.has("largest_phase")) time.largest_phase = node["largest_phase"].positive();
  if (node.has("steps")) {
    time.steps = node["steps"].integer(0, most_steps);
  } else {
    if (!node.has("end")) throw node.error("give time.steps or time.end");
    time.end = node["end"].positive();
  }
  return time;
}

Vector<Quantity> read_vector(const Node& node, const Node& define) {
  Vector<Quantity> vector;
  for (int axis = 0; node.given() && axis < 3; ++axis)
    vector[axis] = deck::read_quantity(node.triple()[axis], define);
  return vector;
}

ListedParticle read_listed(const Node& row, const Point& size) {
  const std::vector<Node> items = row.is_list() ? row.items() : std::vector<Node>{};
  if (items.size() != 7) throw row.mismatch("seven numbers: [x, y, z, ux, uy, uz, weight]");
  ListedParticle particle{.weight = items[6].positive()};
  for (int axis = 0; axis < 3; ++axis) {
    const double position = particle.position[axis] = items[axis].number();
    if (position < 0 || position > size[axis])
      throw items[axis].error("the particle lies outside the box, which runs from 0 to {} m in {}",
                              size[axis], axis_names[axis]);
    particle.momentum[axis] = items[3 + axis].number();
    if (std::abs(particle.momentum[axis]) > largest_momentum)
      throw items[3 + axis].error("the momentum gamma v / c has to be from -{0:g} to {0:g}",
                                  largest_momentum);
  }
  return particle;
}

void read_population(const Node& node, const Node& define, Species& species) {
  species.density = deck::read_quantity(node["density"], define);
  const Node per_cell = node["per_cell"];
  if (per_cell.is_list()) species.lattice = per_cell.integers(1, 10'000);
  species.per_cell =
      species.lattice ? box_of(*species.lattice).size() : per_cell.integer(1, most_per_cell);
  if (species.per_cell > most_per_cell)
    throw per_cell.error("a cell may hold at most {} particles of a species", most_per_cell);
  if (node.has("start"))
    species.quiet = node["start"].choice<bool>({{"quiet", true}, {"random", false}});
  species.momentum = read_vector(node["momentum"], define);
  const Node thermal = node["thermal"];
  if (thermal.given() && !thermal.is_list()) {
    species.thermal.fill(deck::read_quantity(thermal, define));
  } else {
    species.thermal = read_vector(thermal, define);
  }
}

void read_list(const Node& node, const Config& config, Species& species) {
  for (const char* key : {"per_cell", "momentum", "thermal", "start"}) {
    if (node.has(key))
      throw node[key].error(
          "this key can be used only with 'density', not with a list of 'particles'");
  }
  for (const Node& row : node["particles"].items())
    species.listed.push_back(read_listed(row, config.size));
}

Species read_species(const Node& node, const Node& define, const Config& config) {
  if (!node.is_map()) throw node.mismatch("a species, such as {name: electrons, charge: -1, ...}");
  Species species{.name = node["name"].text(),
                  .charge = node["charge"].number() * elementary_charge,
                  .mass = node["mass"].positive() * electron_mass,
                  .where = node.location()};
  const auto plain = [](unsigned char c) { return c < 128 && (std::isalnum(c) != 0 || c == '_'); };
  if (species.name.empty() || species.name.size() > 100 ||
      !std::ranges::all_of(species.name, plain))
    throw node["name"].error(
        "a species name must consist of 1 to 100 ASCII letters, digits and underscores, because it "
        "is used in openPMD files");
  if (std::ranges::count(config.species, species.name, &Species::name) > 0)
    throw node["name"].error("another species has this name; give each species its own");
  if (species.charge == 0)
    throw node["charge"].error(
        "the charge must not be zero, because neutral particles do not interact with the fields; "
        "leave this species out");
  if (std::abs(species.charge) < 1e-12 * elementary_charge || species.mass < 1e-12 * electron_mass)
    throw node.error(
        "the charge or the mass looks like SI units; give the charge in elementary charges and the "
        "mass in electron masses");
  if (node.one_key_of({"density", "particles"}) == "density") {
    read_population(node, define, species);
  } else {
    read_list(node, config, species);
  }
  species.immobile = node.has("immobile") && node["immobile"].flag();
  if (species.immobile &&
      (species.may_drift() || !std::ranges::all_of(species.thermal, &Quantity::is_zero)))
    throw node["immobile"].error("an immobile species cannot have a momentum or a thermal spread");
  return species;
}

void read_grid(const Node& grid, Config& config) {
  config.cells = grid["cells"].integers(1, longest_axis);
  config.size = grid["size"].lengths();
  config.cells_where = grid["cells"].location();
  for (const double length : config.spacing()) {
    if (length < 1e-20 || length > 1e20)
      throw grid["size"].error("a cell has to be from 1e-20 to 1e20 m long, not {:.3g}", length);
  }
}

void read_reduced(const Node& node, Config& config) {
  const Node energy = node["beam_energy"];
  if (energy.number() < 0 || (energy.number() > 0 && energy.number() < 1e-6))
    throw energy.mismatch("an energy in eV, or 0");
  const ReducedConfig reduced{node.has("every") ? node["every"].integer(0, most_steps) : 0,
                              node["slice"].choice<int>({{"xy", 2}, {"xz", 1}}),
                              energy.number() * elementary_charge};
  if (node.has("every") || config.is_driven()) config.reduced = reduced;
}

void read_run(const Node& deck, Config& config) {
  const Node parallel = deck["parallel"];
  if (parallel.has("ranks")) config.ranks = parallel["ranks"].integers(1, longest_axis);
  if (parallel.has("tile")) config.tile = parallel["tile"].integers(1, longest_axis);
  config.ranks_where = parallel["ranks"].location();
  config.sort_every = parallel["sort_every"].integer(0, most_steps);
  config.balance = parallel["balance"].flag();
  read_reduced(deck["diagnostics"], config);
  config.energy_every = deck["diagnostics"]["energy_every"].integer(0, most_steps);
  config.check_every = deck["diagnostics"]["check_every"].integer(0, most_steps);
  if (const Node tolerance = deck["diagnostics"]["energy_tolerance"]; tolerance.given())
    config.energy_tolerance = tolerance.positive();
  if (const Node output = deck["output"]; output.given()) {
    if (!output.is_map()) throw output.mismatch("keys, such as {every: 100}");
    config.output_at_end = true;
    config.output_every = output["every"].integer(0, most_steps);
    config.output_particles = output["particles"].flag();
  }
  config.checkpoint = read_checkpoint_config(deck);
}

}  // namespace

Config read_config(const Node& deck) {
  Config config;
  read_grid(deck["grid"], config);
  read_surroundings(deck, config);
  read_scheme(deck, config);
  config.time = read_time(deck["time"]);
  config.seed = deck["seed"].integer(0, Index{1} << 53U);
  const Node define = deck["define"];
  for (const Node& node : deck["species"].items()) {
    if (std::ssize(config.species) == most_species)
      throw node.error("a deck may have at most {} species", most_species);
    config.species.push_back(read_species(node, define, config));
  }
  std::ranges::copy(read_vector(deck["fields"]["electric"], define), config.fields.begin());
  std::ranges::copy(read_vector(deck["fields"]["magnetic"], define), config.fields.begin() + 3);
  read_run(deck, config);
  refuse_combinations(deck, config);
  config.identity = identity_of_run(deck, config);
  return config;
}

}  // namespace ridgepoint::pic
