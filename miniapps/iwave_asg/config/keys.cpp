#include "common/base/text.hpp"
#include "miniapps/iwave_asg/config/config.hpp"

namespace ridgepoint::iwave {
namespace {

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

deck::Schema quantity_keys(Property property, const std::string& help) {
  const std::string name = name_of(property);
  const std::string key = "model." + name;
  return {
      {key, units_of(property)[0], "", help + " A number, or one of formula, file and generator."},
      {key + ".formula", "", "", "An expression in x, y, z, pi and the names under define."},
      {key + ".generator", "", "", "seam: water, sediments and salt. For velocity and density."},
      {key + ".file", "", "", "HDF5, SEG-Y, RSF, SU or raw, relative to the deck."},
      {key + ".unit", "", "", "Of the formula or file: " + join(units_of(property)) + "."},
      {key + ".format", "", "",
       "hdf5, segy, rsf, su or raw. All but raw are recognised by content."},
      {key + ".axes", "", "", "The file's axes, fastest first, such as zx. Others are extruded."},
      {key + ".shape", "", "", "The file's points in x, y, z, where it does not say."},
      {key + ".spacing", "m", "", "The file's spacing, in place of its own."},
      {key + ".origin", "m", "", "The position of the file's first value, in place of its own."},
      {key + ".dataset", "", "", "HDF5: the dataset. By default /" + name + ", or the only one."},
      {key + ".type", "", "", "Raw: float32 (the default), float64, int16, int32 or uint16."},
      {key + ".byte_order", "", "",
       "little or big. Raw is little by default; SEG-Y and SU are detected."},
  };
}

deck::Schema model_keys() {
  return deck::joined(
      {{{"define.*", "", "", "Named numbers or formulas, for use in formulas."}},
       quantity_keys(Property::velocity, "Speed of sound."),
       quantity_keys(Property::density, "Density."),
       quantity_keys(Property::bulk_modulus, "Instead of velocity."),
       quantity_keys(Property::buoyancy, "Instead of density."),
       {{"model.read", "", "parallel",
         "parallel, or broadcast: one rank reads each file and sends it to all."}}});
}

deck::Schema point_set_keys(const std::string& key) {
  return {
      {key + ".positions", "m", "",
       "A list of [x, y, z]. These come first, then lines, patches and the file."},
      {key + ".lines", "", "", "A list of lines of evenly spaced points."},
      {key + ".lines[].from", "m", "", "The first point."},
      {key + ".lines[].to", "m", "", "The last point."},
      {key + ".lines[].count", "", "", "How many points."},
      {key + ".patches", "", "", "A list of regular patches, in which x runs fastest."},
      {key + ".patches[].from", "m", "", "The first corner."},
      {key + ".patches[].to", "m", "", "The opposite corner."},
      {key + ".patches[].count", "", "", "Points in x and y, and in z if the patch has depth."},
      {key + ".file", "", "",
       "A table with columns x, y and z, or the headers of SEG-Y or SU traces."},
  };
}

deck::Schema source_keys() {
  const deck::Schema keys{
      {"sources", "", "[]", "A list of point sources or arrays of them, which fire together."},
      {"sources[].amplitude", "m^3/s", "1", "Scales the wavelet, a volume injection rate."},
      {"sources[].wavelet", "", "", "One of ricker and file. Required."},
      {"sources[].wavelet.ricker", "", "", "Ricker's wavelet, with a peak of 1."},
      {"sources[].wavelet.ricker.frequency", "Hz", "", "Peak frequency. Required."},
      {"sources[].wavelet.ricker.delay", "s", "", "Time of the peak. By default 1.5 / frequency."},
      {"sources[].wavelet.file", "", "", "SU, SEG-Y, or a table of values or of times and values."},
      {"sources[].wavelet.trace", "", "", "Which trace of the file, from 1. By default the first."},
      {"sources[].wavelet.sample_interval", "s", "", "The file's sampling, in place of its own."},
      {"sources[].wavelet.delay", "s", "", "Added to the file's times. By default 0."},
      {"sources[].position", "m", "",
       "Anywhere in the model. In a survey, an offset from the shot point."},
  };
  return deck::joined({keys, point_set_keys("sources[]")});
}

deck::Schema recording_keys() {
  const deck::Schema keys = point_set_keys("receivers");
  return deck::joined(
      {keys,
       {
           {"receivers.sample_interval", "s", "", "Any interval. By default the time step."},
           {"receivers.record", "", "[pressure, velocity]",
            "Any of pressure, velocity, vx, vy and vz."},
           {"receivers.formats", "", "[hdf5]",
            "Add segy or su to get those files beside traces.h5."},
           {"snapshots", "", "", "Wavefield snapshots of the model's nodes. By default none."},
           {"snapshots.interval", "s", "", "Time between them, rounded to whole steps."},
           {"snapshots.record", "", "[pressure]", "Any of pressure, velocity, vx, vy and vz."},
       }});
}

deck::Schema survey_keys() {
  const deck::Schema keys{
      {"survey", "", "", "Many shots, one after the other. By default there is one."},
      {"survey.groups", "", "1", "How many shots run at once, each on its share of the ranks."},
      {"survey.receivers", "", "fixed",
       "fixed; towed (x and y are offsets); or headers (of shots.file)."},
  };
  return deck::joined({keys, point_set_keys("survey.shots")});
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
      {"tiles.tune", "", "", "Whether to time other tiles first. By default only for long runs."},
  };
}

}  // namespace

deck::Schema deck_keys() {
  return deck::joined({grid_keys(), model_keys(), source_keys(), recording_keys(), survey_keys(),
                       checkpoint_keys(), machine_keys()});
}

}  // namespace ridgepoint::iwave
