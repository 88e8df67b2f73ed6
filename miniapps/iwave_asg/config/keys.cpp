#include "miniapps/iwave_asg/config/config.hpp"

namespace ridgepoint::iwave {
namespace {

void add(deck::Schema& keys, const deck::Schema& more) {
  keys.insert(keys.end(), more.begin(), more.end());
}

deck::Schema grid_keys() {
  return {
      {"app", "", "iwave_asg", "The program that the deck is for."},
      {"grid.points", "", "", "Model nodes in x, y and z. Absorbing layers are added outside."},
      {"grid.points_per_rank", "", "", "Instead of points, for weak scaling: each rank's share."},
      {"grid.spacing", "m", "", "Node spacing in x, y and z. Required."},
      {"grid.origin", "m", "[0, 0, 0]", "Position of the first node. z points down."},
      {"boundaries.pml_points", "", "20",
       "Thickness of the absorbing layers. With 0, faces reflect."},
      {"boundaries.free_surface", "", "false",
       "Zero pressure on the top plane, in place of its layer."},
      {"scheme.order", "", "10", "Order in space: 2, 4, 6, 8, 10 or 12."},
      {"scheme.precision", "", "single", "single or double."},
      {"time.end", "s", "", "How long to run. This or time.steps is required."},
      {"time.steps", "", "", "How many steps to take. Wins over time.end."},
      {"time.dt", "s", "", "The time step. By default, time.cfl times the largest stable one."},
      {"time.cfl", "", "0.9", "The default time step, as a fraction of the largest stable one."},
      {"initial", "", "zero", "zero, or noise: random fields, for timing."},
      {"seed", "", "1", "Seed of the noise and of the model generator."},
  };
}

deck::Schema quantity_keys(const std::string& name, const std::string& unit,
                           const std::string& help) {
  const std::string key = "model." + name;
  return {
      {key, unit, "", help + " A number, or one of formula, file and generator."},
      {key + ".formula", unit, "", "An expression in x, y, z, pi and the names under define."},
      {key + ".generator", "", "", "seam: water, layered sediments and salt over 35 x 40 x 15 km."},
      {key + ".file", "", "", "A model file, relative to the deck."},
      {key + ".format", "", "", "hdf5 or raw. Only raw cannot be recognised by content."},
      {key + ".dataset", "", "", "HDF5: the dataset. By default /" + name + ", or the only one."},
      {key + ".axes", "", "", "The file's axes, fastest first, such as zx. Others are extruded."},
      {key + ".type", "", "", "Raw: float32 (the default) or float64."},
      {key + ".byte_order", "", "", "Raw: little (the default) or big."},
  };
}

deck::Schema model_keys() {
  deck::Schema keys{{"define.*", "", "", "Named numbers or formulas, for use in formulas."}};
  add(keys, quantity_keys("velocity", "m/s", "Speed of sound. Required."));
  add(keys, quantity_keys("density", "kg/m^3", "Density. Required."));
  add(keys, {{"model.read", "", "parallel",
              "parallel, or broadcast: one rank reads each file and sends it to all."}});
  return keys;
}

deck::Schema survey_keys() {
  return {
      {"sources", "", "[]", "A list of point sources, which fire together."},
      {"sources[].position", "m", "", "Anywhere in the model. Required."},
      {"sources[].amplitude", "m^3/s", "1", "Scales the wavelet, a volume injection rate."},
      {"sources[].wavelet.ricker.frequency", "Hz", "", "Peak frequency. Required."},
      {"sources[].wavelet.ricker.delay", "s", "", "Time of the peak. By default 1.5 / frequency."},
      {"receivers.positions", "m", "[]", "A list of [x, y, z]. These come first in the traces."},
      {"receivers.lines", "", "[]", "A list of lines of evenly spaced receivers."},
      {"receivers.lines[].from", "m", "", "The first receiver."},
      {"receivers.lines[].to", "m", "", "The last receiver."},
      {"receivers.lines[].count", "", "", "How many receivers."},
      {"receivers.sample_interval", "s", "", "Any interval. By default the time step."},
      {"receivers.record", "", "[pressure, velocity]", "Any of pressure, velocity, vx, vy and vz."},
      {"snapshots", "", "", "Wavefield snapshots of the model's nodes. By default none."},
      {"snapshots.interval", "s", "", "Time between them, rounded to whole steps."},
      {"snapshots.record", "", "[pressure]", "Any of pressure, velocity, vx, vy and vz."},
  };
}

deck::Schema machine_keys() {
  return {
      {"parallel.decomposition", "", "",
       "Ranks along x, y and z; used if their product is the job's."},
      {"parallel.halo", "", "overlapped", "overlapped (with the interior), or blocking."},
      {"tiles.rows", "", "", "Height of a cache tile in y. By default the variant chooses."},
      {"tiles.planes", "", "", "Depth of a cache tile in z. By default the variant chooses."},
      {"tiles.steps", "", "",
       "Steps in one sweep of the wavefront variant. By default it chooses."},
  };
}

}  // namespace

deck::Schema deck_keys() {
  deck::Schema keys = grid_keys();
  add(keys, model_keys());
  add(keys, survey_keys());
  add(keys, machine_keys());
  return keys;
}

}  // namespace ridgepoint::iwave
