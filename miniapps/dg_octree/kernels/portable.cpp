// portable: for a GPU, where a stage is bound by the traffic to the device's memory and its caches.
//
// A team takes an element through four phases, with the results of each in its scratch memory:
//
//   1. u and its three fluxes at every node, and the waves that come in through the faces;
//   2. the rates of each node, from the derivatives and the jumps;
//   3. the update, in which neighbouring threads have neighbouring numbers, not nodes;
//   4. the waves that go out.
//
// So the state crosses the memory bus once, and is written in whole cache lines. A large element
// goes through the last three phases a *chunk* of nodes at a time.
#include "common/parallel/teams.hpp"
#include "miniapps/dg_octree/kernels/layer.hpp"
#include "miniapps/dg_octree/kernels/variant.hpp"

namespace ridgepoint::dg {
namespace {

using Word [[gnu::may_alias]] = std::uint64_t;
constexpr int batch_words = sizeof(Batch) / sizeof(Word);

/// Where things lie in a team's scratch memory, for n points on an edge.
template <class Eq>
struct ScratchLayout {
  /// Of the nodes of a chunk. It is odd, so that neighbouring threads use different banks.
  static constexpr int pitch = Eq::sizes.unknowns | 1;

  int n;
  int face_size = n * n;
  int nodes = n * face_size;

  int batch = face_size;                                ///< a copy of the element's Batch
  int fields = batch + batch_words;                     ///< [u, flux along x, y, z][wave][node]
  int incoming = fields + 4 * Eq::sizes.waves * nodes;  ///< [face][face node][wave]
  int rates = incoming + faces * face_size * Eq::sizes.waves;  ///< [node of a chunk][unknown]
  int chunk = nodes < most_threads_in_a_team ? nodes : most_threads_in_a_team;
  int size = rates + chunk * pitch;

  [[nodiscard]] constexpr bool fits_the_chip() const {
    return (size + 1) * Index{sizeof(double)} <= most_scratch_on_the_chip;
  }
};

/// One team's work. `fixed` is the number of points on an edge, or 0 for any.
template <class Eq, int fixed>
class Element {
 public:
  KOKKOS_FUNCTION Element(const Stage& stage, const Team<>& team)
      : stage_(stage),
        team_(team),
        number_(stage.batches[team.number()]),
        at_{fixed > 0 ? fixed : static_cast<int>(stage.op.n)},
        batch_(*reinterpret_cast<const Batch*>(team.scratch + at_.batch)),
        first_value_(number_ * at_.nodes * unknowns) {}

  KOKKOS_FORCEINLINE_FUNCTION void step() const {
    gather();
    for (int first = 0; first < at_.nodes; first += at_.chunk) {
      const int count = std::min(at_.chunk, at_.nodes - first);
      double* const values = team_.scratch + at_.rates;
      team_.for_each(count,
                     [&](int m) { store(rates_of(node_of(first + m)), values + m * pitch); });
      update(first_value_ + first * unknowns, count * unknowns, values);
      team_.for_each(count, [&](int m) {
        put_traces(node_of(first + m), load<double, unknowns>(values + m * pitch));
      });
    }
  }

 private:
  static constexpr int unknowns = Eq::sizes.unknowns;
  static constexpr int waves = Eq::sizes.waves;
  static constexpr int couplings = Eq::sizes.couplings;
  static constexpr int pitch = ScratchLayout<Eq>::pitch;
  using Unknowns = Values<double, unknowns>;
  using Waves = Values<double, waves>;

  struct Node {
    int number;
    std::array<int, 3> at;
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Node node_of(int number) const {
    const auto n = static_cast<unsigned>(at_.n);
    const auto row = static_cast<int>(number / n);
    const auto plane = static_cast<int>(row / n);
    return {number, {number - row * at_.n, row - plane * at_.n, plane}};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Unknowns state_of(int node) const {
    return load<double, unknowns>(stage_.state + first_value_ + node * unknowns);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Waves incoming_wave(int m) const {
    const Link& link = stage_.op.links[number_ * faces + m / at_.face_size];
    const int theirs = stage_.op.turned[link.orientation * at_.face_size + m % at_.face_size];
    return load<double, waves>(stage_.traces + link.offset + theirs * waves);
  }

  /// The matrix of the derivative starts the scratch. It is transposed, so that a warp reads one
  /// row of it at a time. The Batch is copied, or each of its parts would be a wait for the memory.
  KOKKOS_FORCEINLINE_FUNCTION void gather() const {
    struct Loaded {
      Unknowns q;
      Waves wave;
      Word word;
    };
    const Batch& batch = stage_.op.batches[number_];
    const int face_nodes = faces * at_.face_size;
    double* const fields = team_.scratch + at_.fields;
    team_.template for_each_loaded<2>(
        std::max(at_.nodes, std::max(face_nodes, int{batch_words})),
        [&](int m) {
          return Loaded{m < at_.nodes ? state_of(m) : Unknowns{},
                        m < face_nodes ? incoming_wave(m) : Waves{},
                        m < batch_words ? reinterpret_cast<const Word*>(&batch)[m] : 0};
        },
        [&](int m, const Loaded& loaded) {
          if (m < batch_words) reinterpret_cast<Word*>(team_.scratch + at_.batch)[m] = loaded.word;
          if (m < face_nodes) store(loaded.wave, team_.scratch + at_.incoming + m * waves);
          if (m < at_.face_size)
            team_.scratch[m] = stage_.op.derivative[m % at_.n * at_.n + m / at_.n];
          if (m >= at_.nodes) return;
          for (int c = 0; c < waves; ++c) fields[c * at_.nodes + m] = loaded.q[c];
          RIDGEPOINT_UNROLL(3)
          for (int axis = 0; axis < 3; ++axis)
            store(Eq::flux(loaded.q, full_normal<Eq>(batch, axis, m)),
                  fields + (1 + axis) * waves * at_.nodes + m, at_.nodes);
        });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Unknowns rates_of(const Node& node) const {
    const Unknowns q = state_of(node.number);
    const auto masses = load<double, Eq::sizes.masses>(batch_.masses.at(node.number));
    const double lift = 1 / stage_.op.weights[0];
    Unknowns rate = zeros<double, unknowns>();
    for_each_coarse_face(node, [&](const CoarseFace& face, Index a) {
      const Unknowns weighted = load<double, unknowns>(stage_.traces + face.rates + a * unknowns);
      remember_mortar<Eq>(stage_, batch_, face, node.number, weighted);
      add_multiple(lift, weighted, rate.data());
    });
    add_axis<0>(node, q, lift, rate);
    add_axis<1>(node, q, lift, rate);
    add_axis<2>(node, q, lift, rate);
    return Eq::over_mass(rate, masses);
  }

  /// Replaces the rates in `values` by the new state.
  KOKKOS_FORCEINLINE_FUNCTION void update(Index first, int count, double* values) const {
    double* const state = stage_.state + first;
    double* const change = stage_.change + first;
    team_.template for_each_loaded<unknowns>(
        count, [&](int m) { return std::array{state[m], change[m]}; },
        [&](int m, const std::array<double, 2>& old) {
          double& value = values[m + m / unknowns * (pitch - unknowns)];
          const double sum = mul_add(-stage_.dt, value, old[1]);
          state[m] = value = mul_add(stage_.advance, sum, old[0]);
          change[m] = stage_.keep * sum;
        });
  }

  /// Calls `task(face, face node)` if the node lies on one of the two faces across an axis.
  template <class Task>
  KOKKOS_FORCEINLINE_FUNCTION void if_on_face(int axis, const Node& node, Task task) const {
    const auto& [i, j, k] = node.at;
    const int along = axis == 0 ? i : axis == 1 ? j : k;
    if (along == 0 || along == at_.n - 1)
      task(2 * axis + (along == 0 ? 0 : 1), (axis == 0 ? j : i) + at_.n * (axis == 2 ? j : k));
  }

  template <class Task>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_coarse_face(const Node& node, Task task) const {
    for (Index f = batch_.first_coarse; f < batch_.end_coarse; ++f) {
      const CoarseFace& coarse = stage_.op.coarse_faces[f];
      if_on_face(coarse.face / 2, node, [&](int face, int a) {
        if (face == coarse.face) task(coarse, a);
      });
    }
  }

  /// A jump, spread over the end node's weight, is part of the derivative across that face.
  template <int axis>
  KOKKOS_FORCEINLINE_FUNCTION void add_axis(const Node& node, const Unknowns& q, double lift,
                                            Unknowns& rate) const {
    const int step = axis == 0 ? 1 : axis == 1 ? at_.n : at_.face_size;
    const double* u = team_.scratch + at_.fields + node.number - node.at[axis] * step;
    auto slope = zeros<double, waves>();
    auto of_flux = zeros<double, waves>();
    for (int j = 0; j < at_.n; ++j, u += step) {
      const double factor = team_.scratch[j * at_.n + node.at[axis]];
      add_multiple(factor, load<double, waves>(u, at_.nodes), slope.data());
      add_multiple(factor, load<double, waves>(u + (1 + axis) * waves * at_.nodes, at_.nodes),
                   of_flux.data());
    }
    const auto normal = full_normal<Eq>(batch_, axis, node.number);
    if_on_face(axis, node, [&](int face, int a) {
      const double* const wave = team_.scratch + at_.incoming + (face * at_.face_size + a) * waves;
      const auto jump = Eq::jump(q, face % 2 == 0 ? negated(normal) : normal,
                                 load<double, couplings>(batch_.couplings[face].at(a)),
                                 load<double, waves>(wave));
      add_multiple(face % 2 == 0 ? -lift : lift, jump.u, slope.data());
      add_multiple(lift, jump.flux, of_flux.data());
    });
    if (batch_.damping[axis].is_on()) {
      const Stretch<Eq, double> stretched(stage_, batch_.damping[axis]);
      for (int c = 0; c < waves; ++c) {
        slope[c] = stretched(node.number, c, slope[c]);
        of_flux[c] = stretched(node.number, waves + c, of_flux[c]);
      }
    }
    add_multiple(1, of_flux, rate.data());
    Eq::add_gradient(normal, slope, rate);
  }

  KOKKOS_FORCEINLINE_FUNCTION void put_traces(const Node& node, const Unknowns& q) const {
    double* const traces =
        stage_.next_traces + stage_.op.first_trace + number_ * faces * at_.face_size * waves;
    RIDGEPOINT_UNROLL(3)
    for (int axis = 0; axis < 3; ++axis) {
      if_on_face(axis, node, [&](int face, int a) {
        store(Eq::outgoing(q, outward_normal<Eq>(batch_, face, node.number),
                           load<double, couplings>(batch_.couplings[face].at(a))),
              traces + (face * at_.face_size + a) * waves);
      });
    }
    for_each_coarse_face(node, [&](const CoarseFace& face, Index a) {
      store(q, stage_.next_traces + face.state + a * unknowns);
    });
  }

  const Stage& stage_;
  const Team<>& team_;
  Index number_;
  ScratchLayout<Eq> at_;
  const Batch& batch_;  ///< once gather() has copied it
  Index first_value_;   ///< in the state
};

template <class Eq, int fixed>
struct Kernel {
  Stage stage;

  KOKKOS_FUNCTION void operator()(const Team<>& team) const {
    Element<Eq, fixed>(stage, team).step();
  }
};

template <class Eq, int fixed>
void launch(const Stage& stage) {
  constexpr int resident = Eq::sizes.waves == 1 ? 4 : 2;
  constexpr bool fits = fixed > 0 && ScratchLayout<Eq>{fixed}.fits_the_chip();
  const ScratchLayout<Eq> layout{static_cast<int>(stage.op.n)};
  const League league{std::ssize(stage.batches), layout.nodes, layout.size};
  parallel_teams<double, TeamBounds<most_threads_in_a_team, resident, fits>>(
      "portable", league, Kernel<Eq, fixed>{stage});
}

void portable(const Stage& stage) {
  specialise(stage.op.equation, [&]<class Eq> {
    with_size<3, 8>(stage.op.n, [&]<int fixed> { launch<Eq, fixed>(stage); });
  });
}

const bool registered = register_variant(
    {.name = "portable",
     .description =
         "is for a GPU: a team takes an element into its scratch memory, and a thread a node",
     .rung = 90,
     .on_device = true,
     .absorbs = true,
     .scratch = [](const Operator& /*op*/, Index /*batches*/) { return Index{0}; },
     .run = portable});

}  // namespace
}  // namespace ridgepoint::dg
