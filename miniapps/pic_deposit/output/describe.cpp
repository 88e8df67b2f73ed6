#include "miniapps/pic_deposit/output/describe.hpp"

#include <fmt/ranges.h>

#include "common/base/text.hpp"
#include "miniapps/pic_deposit/solver/modes.hpp"
#include "miniapps/pic_deposit/solver/tile.hpp"

namespace ridgepoint::pic {
namespace {

std::string describe_solver(const Config& config, const Decomposition& ranks) {
  if (config.ndfx) return "NDFX (finite differences without dispersion along x)";
  if (!config.spectral) return "Yee (finite-difference time-domain)";
  std::vector<std::string> axes;
  for (const Depth& depth : spectral_guards(config, ranks))
    axes.push_back(depth.whole ? "the whole axis" : std::to_string(depth.below));
  return fmt::format("PSATD (spectral) of {}; guard cells in x, y and z: {}",
                     config.spectral->order == 0 ? "infinite order"
                                                 : fmt::format("order {}", config.spectral->order),
                     join(axes));
}

std::string describe_filter(const Config& config) {
  if (config.filter == Index3{}) return "";
  return fmt::format("; current filtered {} times along x, y and z",
                     fmt::join(config.filter, ", "));
}

std::string describe_box(const Config& config) {
  std::string text = format_shape(config.cells) + " cells";
  std::vector<std::string> open;
  for (int axis = 0; axis < 3; ++axis) {
    if (config.open[axis]) open.emplace_back(1, axis_names[axis]);
  }
  if (!open.empty())
    text += fmt::format(", open along {} with layers of {} cells", join(open), margin_cells);
  if (config.window_start) text += fmt::format(", moving from {:.4g} s", *config.window_start);
  return text;
}

std::string describe_laser(const Config& config, const Laser& laser) {
  return fmt::format("{} with a peak of {:.3g} V/m, and {:.3g} cells in a wavelength",
                     laser.waist ? "Gaussian beam" : "plane wave", laser.peak_field(),
                     laser.wavelength / config.spacing()[0]);
}

}  // namespace

Description describe(const Config& config, const Partition& partition,
                     const std::string& particles) {
  constexpr std::array kernels{"", "; only the field gather is run",
                               "; only the current deposit is run",
                               "; only the charge deposit is run"};
  Description lines{
      {"grid", describe_box(config)},
      {"particles", fmt::format("{} in {} species", particles, config.species.size())},
      {"scheme",
       fmt::format("particle shape of order {}, {} deposit, {} precision{}", config.order,
                   config.deposit == Deposit::direct ? "direct" : "Esirkepov",
                   config.single ? "single" : "double", kernels[static_cast<int>(config.only)])},
      {"solver", describe_solver(config, partition.ranks) + describe_filter(config)},
      {"partition",
       fmt::format("{} ranks, each with up to {} tiles of {} cells",
                   format_shape(partition.ranks.parts), format_shape(partition.tiles.parts),
                   format_shape(partition.tiles.box(0).extents()))},
      {"time",
       fmt::format("{} of {:.6g} s, which is {:.3g} times the longest allowed time step",
                   format_count(config.steps, "step"), config.dt, config.dt / config.stable_dt)}};
  for (const Laser& laser : config.lasers)
    lines.emplace_back("laser", describe_laser(config, laser));
  return lines;
}

// Particles stream. The nodes that they gather from and scatter to are a tile's, and stay in L2.
std::vector<model::Kernel> kernel_models(const Config& config, const Variant& variant,
                                         Index particles, Index nodes) {
  const auto number = static_cast<int>(config.number_bytes());
  return {
      {.name = "particles",
       .value_bytes = number,
       .vectorised = variant.vectorised,
       .working_set = static_cast<double>(particles * (particle_members * number + sizeof(Cell))),
       .idioms = {{"stream", 1}},
       .streams = 2},
      {.name = "maxwell",
       .value_bytes = number,
       .vectorised = false,
       .working_set = static_cast<double>(nodes * (field_width + source_width) * number),
       .idioms = {{"stencil", 1}},
       .streams = 4}};
}

double modelled_bytes(const Config& config, const Partition& partition, const Variant& variant,
                      double particles) {
  const auto number = static_cast<double>(config.number_bytes());
  const double tiles = partition.tiles.ranks();
  const double particle = particle_members * number + sizeof(Cell) + sizeof(std::uint16_t);
  const double node = (field_width + 2 * source_width) * number +
                      18 * sizeof(double);  // and the initial fields' arrays
  const auto in_a_tile = static_cast<Index>(std::min(particles / tiles, 1e15));
  const double scratch =
      std::max(static_cast<double>(variant.scratch_bytes(
                   {config.order, in_a_tile, partition.tile_lattice.size, config.number_bytes()})),
               variant.sorted ? particle * static_cast<double>(in_a_tile) : 0);
  const double tile =
      sizeof(Tile<double>) +
      (tiles > 1 && particles > 0 ? partition.tile_lattice.size * source_width * number : 0);
  double bytes = 17.0 / 16 * particle * particles + node * partition.lattice.size + tiles * tile +
                 std::min<double>(thread_count(), tiles) * scratch;
  for (int axis = 0; axis < 3; ++axis) {  // the layers' memories
    if (config.open[axis])
      bytes += 4 * number *
               partition.own.with(axis, 0, 2 * config.ring().margin[axis])
                   .grown(partition.lattice.guard)
                   .size();
  }
  // The keys and the order of a sort on the device, and the mirror of the particles.
  if (variant.runs_on_device()) bytes += (12 + (is_gpu_build ? 0 : particle)) * particles;
  if (config.spectral) {
    const Box window = guarded(partition.ranks, 0, spectral_guards(config, partition.ranks));
    bytes += std::tuple_size_v<Mode> * sizeof(double) *
             (4.0 * window.size() - 2.0 * partition.own.size());
  }
  return bytes;
}

}  // namespace ridgepoint::pic
