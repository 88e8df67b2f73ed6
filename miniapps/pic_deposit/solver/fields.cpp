#include "miniapps/pic_deposit/solver/fields.hpp"

#include "common/parallel/loops.hpp"
#include "miniapps/pic_deposit/kernels/filter.hpp"

namespace ridgepoint::pic {
namespace {

template <class T>
Guards<T> make_guards(const Problem& problem, const std::array<Depth, 3>& depths, Index width) {
  const Partition& partition = problem.partition;
  return {problem.comm, partition.ranks, depths,
          box_of(partition.own.extents()).grown(partition.lattice.guard), width};
}

template <class T>
DeviceView<double> yee_divergence(const Grid<T>& fields, const Box& nodes, const Point& spacing) {
  const auto values = device_view<double>("divergence", nodes.size());
  parallel_box(
      "divergence", nodes, KOKKOS_LAMBDA(const Index3& at) {
        double sum = 0;
        for (int a = 0; a < 3; ++a) {
          Index3 before = at;
          --before[a];
          sum += (double{fields[at][a]} - fields[before][a]) / spacing[a];
        }
        values(nodes.offset(at)) = sum;
      });
  return values;
}

/// The sum of E x c B along an axis, with E on some nodes and B half a cell behind them. Leapfrog
/// conserves energy with just this flux.
template <class T>
double poynting_sum(const Grid<T>& fields, const Box& face, int axis) {
  return sums_over<1>(
      "poynting", face, KOKKOS_LAMBDA(const Index3& at, Partials<1>& sum) {
        const int b = (axis + 1) % 3;
        const int c = (axis + 2) % 3;
        Index3 behind = at;
        --behind[axis];
        sum[0] += double{fields[at][b]} * fields[behind][3 + c] -
                  double{fields[at][c]} * fields[behind][3 + b];
      })[0];
}

}  // namespace

template <class T>
Fields<T>::Fields(const Problem& problem)
    : problem_(problem),
      values_(zeroed_view<T>("fields", problem.partition.lattice.size * field_width)),
      sources_(zeroed_view<T>("sources", problem.partition.lattice.size * source_width)),
      background_(zeroed_view<double>("background", problem.partition.own.size())),
      field_guards_(make_guards<T>(problem, field_depths(problem.config), field_width)),
      source_guards_(make_guards<T>(problem, source_depths(problem.config), source_width)),
      layers_(problem),
      spectral_(problem.config.spectral ? std::make_unique<Spectral>(problem) : nullptr) {
  for (const Laser& laser : problem.config.lasers) antennas_.emplace_back(problem, laser);
}

template <class T>
Grid<T> Fields<T>::on_host() const {
  values_.to_host();
  return {values_.host.data(), problem_.partition.lattice, field_width};
}

template <class T>
Grid<T> Fields<T>::sources_on_host() const {
  sources_.to_host();
  return {sources_.host.data(), problem_.partition.lattice, source_width};
}

template <class T>
void Fields<T>::put() {
  values_.to_device();
  fill_guards();
}

template <class T>
void Fields<T>::fill_guards() {
  field_guards_.fill(std::array{grid().values});
}

template <class T>
void Fields<T>::fill_guards(const Grid<T>& like_sources) {
  source_guards_.fill(std::array{like_sources.values});
}

// The filter comes first and spreads into deeper guards, which spares it an exchange of its own.
template <class T>
void Fields<T>::collect(const Grid<T>& deposited) {
  const Config& config = problem_.config;
  filter_sources(deposited,
                 guarded(problem_.partition.ranks, problem_.comm.rank(), source_depths(config)),
                 config.filter);
  source_guards_.fold(std::array{deposited.values});
}

template <class T>
MaxwellStep<T> Fields<T>::blank_step() const {
  const Config& config = problem_.config;
  return {.fields = grid(),
          .sources = sources(),
          .courant = config.courant(),
          .crossing = config.crossing(),
          .ndfx = config.ndfx};
}

/// The last half step of B is also taken in the guards, which spares an exchange.
template <class T>
Box Fields<T>::gathered_nodes() const {
  return {{-1, -1, -1}, nodes().grown((problem_.config.order + 1) / 2).hi};
}

/// Those that are no rank's guards.
template <class T>
Box Fields<T>::inner_nodes() const {
  const std::array<Depth, 3> depths = field_depths(problem_.config);
  Box inner = nodes();
  for (int axis = 0; axis < 3; ++axis)
    inner = inner.with(axis, depths[axis].above, inner.hi[axis] - depths[axis].below);
  return inner;
}

template <class T>
void Fields<T>::settle_layers() {
  layers_.stretch(on_host());
  put();
  MaxwellStep<T> step = blank_step();
  layers_.describe_settling(step);
  advance_fields(step, nodes(), inner_nodes());
  finish_magnetic(step, gathered_nodes(), inner_nodes());
  layers_.settle_changes(on_host(), gathered_nodes(), step.courant);
}

template <class T>
void Fields<T>::advance(Index number) {
  const Region region("maxwell");
  if (spectral_) {
    spectral_->advance(grid(), sources());
    return fill_guards();
  }
  const Config& config = problem_.config;
  region.declare(maxwell_work(config.ndfx, sizeof(T)) * static_cast<double>(nodes().size()));
  MaxwellStep<T> step = blank_step();
  layers_.describe(step, config.ring(number));
  layers_.stretch_flows(step);
  for (const Antenna<T>& antenna : antennas_) {
    antenna.drive_magnetic(grid(), number - 1);
    antenna.add_flows(sources(), number - 1);
  }
  advance_fields(step, nodes(), inner_nodes());
  fill_guards();
  finish_magnetic(step, gathered_nodes(), inner_nodes());
  for (const Antenna<T>& antenna : antennas_) antenna.drive_magnetic(grid(), number);
}

template <class T>
DeviceView<double> Fields<T>::density(const Grid<T>& sources, Index step) const {
  for (const Antenna<T>& antenna : antennas_) antenna.add_charge(sources, step);
  const Box own = nodes();
  const auto values = device_view<double>("density", own.size());
  parallel_box(
      "density", own,
      KOKKOS_LAMBDA(const Index3& at) { values(own.offset(at)) = sources[at][density_component]; });
  return values;
}

template <class T>
DeviceView<double> Fields<T>::divergence() {
  return spectral_ ? spectral_->divergence(grid())
                   : yee_divergence(grid(), nodes(), problem_.config.spacing());
}

template <class T>
std::array<double, 2> Fields<T>::energies(const Ring& ring, const Box& places) const {
  const Grid<T> fields = grid();
  const double scale = permittivity * problem_.config.cell_volume() / 2;
  std::array<double, 2> found{};
  for (const Box& piece : ring.pieces(problem_.partition.own, places)) {
    const Partials<2> squares = sums_over<2>(
        "field_energy", piece, KOKKOS_LAMBDA(const Index3& at, Partials<2>& sum) {
          for (int c = 0; c < field_components; ++c)
            sum[c / 3] += double{fields[at][c]} * fields[at][c];
        });
    for (const int n : {0, 1}) found[n] += scale * squares[n];
  }
  return found;
}

template <class T>
double Fields<T>::outflow(const Ring& ring) const {
  const Config& config = problem_.config;
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (!config.open[axis]) continue;
    for (const Index place : {Index{0}, config.cells[axis]}) {
      const Box face = box_of(config.cells).with(axis, place, place + 1);
      for (const Box& piece : ring.pieces(problem_.partition.own, face))
        sum += (place == 0 ? -1 : 1) * config.courant()[axis] * poynting_sum(grid(), piece, axis);
    }
  }
  return permittivity * config.cell_volume() * sum;
}

template <class T>
double Fields<T>::antenna_work(Index step) const {
  double sum = 0;
  for (const Antenna<T>& antenna : antennas_) sum += antenna.work(grid(), step);
  return sum;
}

template class Fields<float>;
template class Fields<double>;

}  // namespace ridgepoint::pic
