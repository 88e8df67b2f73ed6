// Gather and deposit for particles that lie anywhere. One particle is taken at a time, and the
// lanes are the components of a node. So no two lanes meet, and no load or store is scattered.
#include "common/simd/bundle.hpp"
#include "common/simd/transpose.hpp"
#include "miniapps/pic_deposit/kernels/factors.hpp"

namespace ridgepoint::pic {
namespace {

/// The shapes of shape.hpp as polynomials: [order][node][power].
constexpr std::array<std::array<std::array<double, 4>, 4>, 4> splines{
    {{{{1}}},
     {{{1, -1}, {0, 1}}},
     {{{0.5, -1, 0.5}, {0.5, 1, -1}, {0, 0, 0.5}}},
     {{{1.0 / 6, -0.5, 0.5, -1.0 / 6},
       {2.0 / 3, 0, -1, 0.5},
       {1.0 / 6, 0.5, 0.5, -0.5},
       {0, 0, 0, 1.0 / 6}}}}};

/// The same with a lane for each component, so that each gets the shape that its staggering asks
/// for: [axis][node][power][component].
template <class T, int order>
alignas(simd::cache_line_bytes) constexpr auto spline_lanes = [] {
  Vector<std::array<std::array<std::array<T, field_width>, order + 1>, order + 1>> table{};
  for (int axis = 0; axis < 3; ++axis) {
    for (int n = 0; n <= order; ++n) {
      for (int power = 0; power <= order; ++power) {
        for (int c = 0; c < field_components; ++c)
          table[axis][n][power][c] = T(splines[staggered(c, axis) ? order - 1 : order][n][power]);
      }
    }
  }
  return table;
}();

/// In place, the grids come from memory. Sorted particles go along x, and mostly find all nodes in
/// the cache but those of their highest row. So that row is prefetched a little further on, and so
/// are the ones that are new in the first rows and planes of a tile.
template <int order, class T>
RIDGEPOINT_INLINE void ask_for_nodes(const T* grid, int width, const Lattice& lattice, Cell cell) {
  constexpr int top = order - order / 2;
  simd::prefetch(grid + (cell + lattice.step(16, top, top)) * width);
  simd::prefetch(grid + (cell + lattice.step(16, top - 1, top)) * width);
  simd::prefetch(grid + (cell + lattice.step(16, top, top - 1)) * width);
  if (order > 1) simd::prefetch(grid + (cell + lattice.step(16, top - 2, top)) * width);
  if (order > 1) simd::prefetch(grid + (cell + lattice.step(16, top, top - 2)) * width);
}

template <int order, class T>
RIDGEPOINT_INLINE void gather_one(const T* first, const Lattice& lattice, const Vector<T>& offset,
                                  T* gathered) {
  using Node = simd::Wide<T, field_width>;
  const auto polynomial = [&](int axis, int n) RIDGEPOINT_INLINE_LAMBDA {
    const auto& coefficients = spline_lanes<T, order>[axis][n];
    Node value = Node::load(coefficients[order].data());
#pragma GCC unroll 3
    for (int power = order - 1; power >= 0; --power)
      value = mul_add(value, Node(offset[axis]), Node::load(coefficients[power].data()));
    return value;
  };
  // The weights sum to 1, which gives one of them without loading its coefficients.
  const auto weight = [&](int axis, int n) RIDGEPOINT_INLINE_LAMBDA {
    const auto last = [&]() RIDGEPOINT_INLINE_LAMBDA {
      if (order == 1) return polynomial(axis, 1);
      const T x = offset[axis];
      return Node(order == 2 ? x * x : x * x * x) *
             Node::load(spline_lanes<T, order>[axis][order][order].data());
    };
    if (n == order) return last();
    if (n != order - 1) return polynomial(axis, n);
    Node rest = Node(1) - last();
#pragma GCC unroll 2
    for (int other = 0; other < n; ++other) rest = rest - polynomial(axis, other);
    return rest;
  };
  const auto sum = [&](int axis, auto value) RIDGEPOINT_INLINE_LAMBDA {
    Node total = weight(axis, 0) * value(0);
#pragma GCC unroll 3
    for (int n = 1; n <= order; ++n) total = mul_add(weight(axis, n), value(n), total);
    return total;
  };
  sum(2, [&](int k) RIDGEPOINT_INLINE_LAMBDA {
    return sum(1, [&](int j) RIDGEPOINT_INLINE_LAMBDA {
      const T* const row = first + lattice.step(0, j, k) * field_width;
      return sum(0,
                 [&](int i) RIDGEPOINT_INLINE_LAMBDA { return Node::load(row + i * field_width); });
    });
  }).store(gathered);
}

/// For each axis, 1 in the component that flows along it; and 1 in the others that are in use.
template <class T, bool is_charge>
constexpr Vector<std::array<T, source_width>> along =
    is_charge ? Vector<std::array<T, source_width>>{{{0, 0, 0, 1}, {}, {}}}
              : Vector<std::array<T, source_width>>{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
template <class T, bool is_charge>
constexpr Vector<std::array<T, source_width>> across =
    is_charge ? Vector<std::array<T, source_width>>{{{}, {0, 0, 0, 1}, {0, 0, 0, 1}}}
              : Vector<std::array<T, source_width>>{{{0, 1, 1, 0}, {1, 0, 1, 0}, {1, 1, 0, 0}}};

/// With `flow` in one lane and `mean` or `change` in the others, all of a node's components are
/// one sum of two triple products.
template <class Print, class T>
RIDGEPOINT_INLINE void deposit_one(const Factors<Print, T>& factors, int lane,
                                   const Lattice& lattice, T* first) {
  using Node = simd::Wide<T, source_width>;
  using Axis = typename Factors<Print, T>::Axis;
  constexpr auto change_or_mean = Print::has_change ? &Axis::change : &Axis::mean;
  const auto mixed = [&](auto others, int a, int n) RIDGEPOINT_INLINE_LAMBDA {
    const Axis& axis = factors.axes[a];
    const Node rest =
        Node((axis.*others)[n][lane]) * Node::load(across<T, Print::is_charge>[a].data());
    if (n >= Print::flows) return rest;
    return mul_add(Node(axis.flow[n][lane]), Node::load(along<T, Print::is_charge>[a].data()),
                   rest);
  };
  std::array<Node, Print::nodes> x_mean, x_change, y_mean, y_change;
#pragma GCC unroll 5
  for (int n = 0; n < Print::nodes; ++n) {
    x_mean[n] = mixed(&Axis::mean, 0, n), x_change[n] = mixed(change_or_mean, 0, n);
    y_mean[n] = mixed(&Axis::mean, 1, n), y_change[n] = mixed(change_or_mean, 1, n);
  }
  for (int k = 0; k < Print::nodes; ++k) {
    const Node z_mean = mixed(&Axis::mean, 2, k);
    const Node z_change = mixed(change_or_mean, 2, k);
#pragma GCC unroll 5
    for (int j = 0; j < Print::nodes; ++j) {
      const Node mean = y_mean[j] * z_mean;
      const Node change = y_change[j] * z_change;
      T* const row = first + lattice.step(0, j, k) * source_width;
#pragma GCC unroll 5
      for (int i = 0; i < Print::nodes; ++i) {
        Node sum = mul_add(x_mean[i], mean, Node::load(row + i * source_width));
        if (Print::has_change) sum = mul_add(x_change[i], change, sum);
        sum.store(row + i * source_width);
      }
    }
  }
}

}  // namespace

template <class T>
void gather_by_nodes(const Visit<T>& visit, Block<T>& block) {
  with_order(visit.order, [&]<int order> {
    const Moves<T>& moves = block.moves;
    const Lattice lattice = visit.lattice;
    const T* const fields = visit.fields;
    alignas(simd::cache_line_bytes) std::array<std::array<T, field_width>, lanes<T>> gathered;
    for (int first = 0; first < moves.count; first += lanes<T>) {
#pragma GCC unroll 1
      for (int n = first; n < first + lanes<T>; ++n) {
        if (visit.in_place) ask_for_nodes<order>(fields, field_width, lattice, moves.cells[n]);
        gather_one<order, T>(
            fields + (moves.cells[n] - order / 2 * lattice.step(1, 1, 1)) * field_width, lattice,
            {moves.from[0].values[n], moves.from[1].values[n], moves.from[2].values[n]},
            gathered[n - first].data());
      }
      moves.ahead.ask(first, Turn::gather);
      const auto packs = simd::Transposer<T>::template load<field_width>(
          [&](int lane) RIDGEPOINT_INLINE_LAMBDA { return gathered[lane].data(); });
      for (int c = 0; c < field_components; ++c) block.gathered[c].put(first, packs[c]);
    }
  });
}

template <class T, bool crossing>
void deposit_by_nodes(const Visit<T>& visit, const Moves<T>& moves) {
  with_scheme(visit.scheme, visit.order, [&]<Deposit scheme, int order> {
    using Print = Footprint<scheme, order, crossing>;
    if constexpr (!crossing || !Print::is_charge) {
      const Lattice lattice = visit.lattice;
      T* const sources = visit.sources;
      for (int first = 0; first < moves.count; first += lanes<T>) {
        Factors<Print, T> factors;
        factors.set(moves, first);
        moves.ahead.ask(first, Turn::deposit);
        const int used = std::min(lanes<T>, moves.count - first);
#pragma GCC unroll 1
        for (int lane = 0; lane < used; ++lane) {
          const auto start = [&](int a) {
            return Print::start + (crossing ? Index(factors.axes[a].shift[lane]) : 0);
          };
          const Index node = moves.cells[first + lane] + lattice.step(start(0), start(1), start(2));
          if (!crossing && visit.in_place)
            ask_for_nodes<order>(sources, source_width, lattice, moves.cells[first + lane]);
          deposit_one(factors, lane, lattice, sources + node * source_width);
        }
      }
    }
  });
}

template void gather_by_nodes(const Visit<float>&, Block<float>&);
template void gather_by_nodes(const Visit<double>&, Block<double>&);
template void deposit_by_nodes<float, false>(const Visit<float>&, const Moves<float>&);
template void deposit_by_nodes<float, true>(const Visit<float>&, const Moves<float>&);
template void deposit_by_nodes<double, false>(const Visit<double>&, const Moves<double>&);
template void deposit_by_nodes<double, true>(const Visit<double>&, const Moves<double>&);

}  // namespace ridgepoint::pic
