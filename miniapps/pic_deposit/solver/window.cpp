#include "miniapps/pic_deposit/solver/window.hpp"

#include "common/parallel/loops.hpp"
#include "miniapps/pic_deposit/kernels/shape.hpp"

namespace ridgepoint::pic {
namespace {

template <int order, class T>
void deposit_charges(const DeviceView<const Migrant<T>>& particles, const Grid<T>& sources,
                     const Index3& origin) {
  const bool shared = Kokkos::DefaultExecutionSpace().concurrency() > 1;
  parallel_range(
      "entering", std::ssize(particles), KOKKOS_LAMBDA(Index n) {
        const Particle<T> particle = particles(n).particle();
        const auto x = shape<order>(particle.offset[0]);
        const auto y = shape<order>(particle.offset[1]);
        const auto z = shape<order>(particle.offset[2]);
        const Lattice& lattice = sources.lattice;
        T* const first = sources[minus(particles(n).home(), origin)] + density_component;
        for (int node = 0; node < (order + 1) * (order + 1) * (order + 1); ++node) {
          const int i = node % (order + 1);
          const int j = node / (order + 1) % (order + 1);
          const int k = node / ((order + 1) * (order + 1));
          T* const sum =
              first + lattice.step(i - order / 2, j - order / 2, k - order / 2) * source_width;
          const T charge = particle.charge * x[i] * y[j] * z[k];
          if (shared) add_atomically(sum, charge);
          if (!shared) *sum += charge;
        }
      });
}

}  // namespace

struct DeckNode {
  std::array<double, field_components> fields;
  double ex_change;  ///< from the node before along x
};

template <class T>
Window<T>::Window(const Problem& problem, const FileValues& files, Fields<T>& fields)
    : problem_(problem), fields_(fields) {
  for (const Quantity& component : problem.config.fields) samplers_.emplace_back(component, files);
}

template <class T>
Box Window<T>::plane(Index i) const {
  return fields_.nodes().grown(problem_.partition.lattice.guard).with(0, i, i + 1);
}

template <class T>
DeviceView<DeckNode> Window<T>::deck_plane(const Ring& ring, Index place) const {
  const Config& config = problem_.config;
  const Box nodes = plane(0);
  std::vector<DeckNode> values(nodes.size());
  if (!std::ranges::all_of(config.fields, &Quantity::is_zero)) {
    for_each_point(nodes, [&](const Index3& at) {
      Index3 cell = ring.place(plus(at, problem_.partition.own.lo));
      cell[0] = place + ring.shift;
      DeckNode& node = values[nodes.offset(at)];
      for (int c = 0; c < field_components; ++c)
        node.fields[c] = deck_field(config, samplers_[c], c, cell);
      --cell[0];
      node.ex_change = node.fields[0] - deck_field(config, samplers_[0], 0, cell);
    });
  }
  return copy_to_device("deck_plane", values);
}

template <class T>
void Window<T>::hold_plane(const Ring& ring, Index place, bool clear_background) {
  const Partition& partition = problem_.partition;
  const Grid<T> fields = fields_.grid();
  const Box own = fields_.nodes();
  double* const background = fields_.background().device.data();
  for (const Index i : ring.planes(partition.own, partition.lattice.guard, place)) {
    const DeviceView<DeckNode> deck = deck_plane(ring, place);
    const Box nodes = plane(i);
    parallel_box(
        "hold", nodes, KOKKOS_LAMBDA(const Index3& at) {
          for (int c = 0; c < field_components; ++c)
            fields[at][c] = T(deck(nodes.offset(at)).fields[c]);
          if (clear_background && own.contains(at)) background[own.offset(at)] = 0;
        });
  }
}

// The guards get the same values as their owners, so no exchange has to follow.
template <class T>
void Window<T>::release_plane(const Ring& ring, Index place) {
  const Partition& partition = problem_.partition;
  const Grid<T> fields = fields_.grid();
  const Box own = fields_.nodes();
  const Point spacing = problem_.config.spacing();
  double* const background = fields_.background().device.data();
  for (const Index i : ring.planes(partition.own, partition.lattice.guard, place)) {
    if (i == -partition.lattice.guard) continue;
    const DeviceView<DeckNode> deck = deck_plane(ring, place);
    const Box nodes = plane(i);
    parallel_box(
        "release", nodes, KOKKOS_LAMBDA(const Index3& at) {
          const DeckNode& given = deck(nodes.offset(at));
          T* const node = fields[at];
          node[0] = T(fields[{at[0] - 1, at[1], at[2]}][0] + given.ex_change);
          for (int c = 3; c < field_components; ++c) node[c] = T(given.fields[c]);
          if (!own.contains(at)) return;
          background[own.offset(at)] +=
              given.ex_change / spacing[0] +
              (double{node[1]} - fields[{at[0], at[1] - 1, at[2]}][1]) / spacing[1] +
              (double{node[2]} - fields[{at[0], at[1], at[2] - 1}][2]) / spacing[2];
        });
    fields_.layers().forget(i);
  }
}

template <class T>
void Window<T>::restore_gauss_law(Index place, const DeviceView<double>& density) {
  const Config& config = problem_.config;
  const Grid<T> fields = fields_.grid();
  const Box own = fields_.nodes();
  const Point spacing = config.spacing();
  const double* const background = fields_.background().device.data();
  for (const Box& piece : config.ring().pieces(problem_.partition.own,
                                               box_of(config.cells).with(0, place, place + 1))) {
    parallel_box(
        "gauss", piece, KOKKOS_LAMBDA(const Index3& at) {
          T* const node = fields[at];
          const double rest =
              density(own.offset(at)) + background[own.offset(at)] -
              (double{node[1]} - fields[{at[0], at[1] - 1, at[2]}][1]) / spacing[1] -
              (double{node[2]} - fields[{at[0], at[1], at[2] - 1}][2]) / spacing[2];
          node[0] = T(fields[{at[0] - 1, at[1], at[2]}][0] + spacing[0] * rest);
        });
  }
  fields_.fill_guards();
}

template <class T>
void Window<T>::start(const DeviceView<double>& density) {
  const Config& config = problem_.config;
  const Ring ring = config.ring();
  const Index front = config.cells[0];
  const Index wall = front + ring.margin[0];
  problem_.comm.together([&] {
    for (Index place = front + 1; place < wall + 2; ++place) hold_plane(ring, place, place >= wall);
    for (Index place = front + 1; place < wall; ++place) release_plane(ring, place);
  });
  fields_.fill_guards();
  for (Index place = std::max<Index>(front - config.reach(0), 0); place < wall; ++place)
    restore_gauss_law(place, density);
}

template <class T>
void Window<T>::move_wall(const Ring& ring) {
  const Index wall = ring.cells[0] + ring.margin[0];
  release_plane(ring, wall);
  hold_plane(ring, wall + 2, true);
}

template <class T>
void Window<T>::deposit(std::span<const Migrant<T>> entering) {
  const DeviceView<const Migrant<T>> particles = on_device("entering", entering);
  with_order(problem_.config.order, [&]<int order> {
    deposit_charges<order>(particles, fields_.sources(), problem_.partition.own.lo);
  });
}

template <class T>
void Window<T>::neutralise(const Ring& ring) {
  const Grid<T> sources = fields_.sources();
  const Box own = fields_.nodes();
  double* const background = fields_.background().device.data();
  const Index reach = problem_.config.reach(0);
  const Box reached = box_of(ring.cells)
                          .grown(ring.margin)
                          .with(0, ring.cells[0] - reach, ring.cells[0] + reach + 2);
  for (const Box& piece : ring.pieces(problem_.partition.own, reached)) {
    parallel_box(
        "neutralise", piece, KOKKOS_LAMBDA(const Index3& at) {
          background[own.offset(at)] -= sources[at][density_component];
        });
  }
}

template class Window<float>;
template class Window<double>;

}  // namespace ridgepoint::pic
