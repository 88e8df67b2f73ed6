// Volume, faces and update in one visit to each batch.
//
// Separate passes move every node through memory five times. Here the state is read and written
// once, and all else stays in the cache: the z derivatives for a batch, and those in x and y for a
// plane. With a pack for a value, each lane is an element, so there are no remainders or shuffles,
// and one index calculation serves them all.
#include "common/parallel/threads.hpp"
#include "miniapps/dg_octree/kernels/access.hpp"
#include "miniapps/dg_octree/kernels/derivative.hpp"
#include "miniapps/dg_octree/kernels/lookahead.hpp"
#include "miniapps/dg_octree/kernels/variant.hpp"

namespace ridgepoint::dg {
namespace {

/// In doubles: six faces' incoming waves, a sheet of fluxes, and the slopes of u and of the flux in
/// two planes and in the volume.
Index scratch_of_a_thread(const Operator& op) {
  return round_up(op.trace_size() * (faces + 1 + 2 * (2 + op.n)), 512);
}

template <class Eq, class V, bool cartesian>
class Visit {
  static constexpr Sizes sizes = Eq::sizes;
  static constexpr Index lanes = lanes_of<V>;
  // The doubles of one node.
  static constexpr Index state_pitch = sizes.unknowns * lanes;
  static constexpr Index wave_pitch = sizes.waves * lanes;
  static constexpr Index slope_pitch = 2 * wave_pitch;

 public:
  Visit(const Stage& stage, Index number, Derivative derivative, double* scratch, Lookahead& ahead)
      : stage_(stage),
        batch_(stage.op.batches[number]),
        number_(number),
        n_(stage.op.n),
        derivative_(derivative),
        ahead_(ahead),
        state_(stage.state + number * stage.op.batch_size()),
        incoming_(scratch),
        fluxes_(incoming_ + faces * stage.op.trace_size()),
        along_x_(fluxes_ + stage.op.trace_size()),
        along_y_(along_x_ + n_ * n_ * slope_pitch),
        along_z_(along_y_ + n_ * n_ * slope_pitch) {}

  void run() const {
    const Operator& op = stage_.op;
    for (int face = 0; face < faces; ++face) {
      gather<sizes.waves, lanes>(op, stage_.traces, op.links + (number_ * faces + face) * lanes,
                                 incoming_ + face * op.trace_size());
    }
    add_mortar_rates<Eq>(stage_, number_, lanes);
    for (Index j = 0; j < n_; ++j) differentiate<2>(j, along_z_ + j * n_ * slope_pitch);
    for (Index k = 0; k < n_; ++k) {
      differentiate<1>(k, along_y_);
      differentiate<0>(k, along_x_);
      update_plane(k);
      put_waves<0>(k);
      put_waves<1>(k);
    }
    for (Index j = 0; j < n_; ++j) put_waves<2>(j);
    put_coarse_states<Eq>(stage_, number_, lanes);
  }

 private:
  /// The n pencils along an axis whose ends are row `number` of its two faces, in nodes.
  struct Sheet {
    Index first;
    Index next_node;
    Index next_pencil;
  };
  template <int axis>
  [[nodiscard]] RIDGEPOINT_INLINE Sheet sheet(Index number) const {
    if (axis == 2) return {number * n_, n_ * n_, 1};
    return {number * n_ * n_, axis == 0 ? 1 : n_, axis == 0 ? n_ : 1};
  }

  template <int axis>
  RIDGEPOINT_INLINE static auto normal(const Coefficients& normals, Index node) {
    if constexpr (cartesian) {
      return Along<axis, V>{load<V>(normals.at(node))};
    } else {
      return load<V, sizes.normal>(normals.at(node));
    }
  }

  /// Calls `task(face, face node, node, unknowns, outward normal, couplings)` for a sheet's ends.
  template <int axis, class Task>
  RIDGEPOINT_INLINE void for_each_end(Index number, Task task) const {
    const Index n = n_;
    const Sheet at = sheet<axis>(number);
    const double* const state = state_;
    const Coefficients normals = batch_.normals[axis];
#pragma GCC unroll 2
    for (int side = 0; side < 2; ++side) {
      const int face = 2 * axis + side;
      const Coefficients couplings = batch_.couplings[face];
      Index node = at.first + side * (n - 1) * at.next_node;
      for (Index a = number * n; a < (number + 1) * n; ++a, node += at.next_pencil) {
        const auto forward = normal<axis>(normals, node);
        task(face, a, node, load<V, sizes.unknowns>(state + node * state_pitch),
             side == 0 ? negated(forward) : forward, load<V, sizes.couplings>(couplings.at(a)));
      }
    }
  }

  /// The slopes of u and of the flux, jumps included. `slopes` is for the sheet's first node.
  template <int axis>
  void differentiate(Index number, double* slopes) const {
    const Index n = n_;
    const Sheet at = sheet<axis>(number);
    const Coefficients normals = batch_.normals[axis];
    const double* const state = state_;
    double* flux = fluxes_;
    for (Index pencil = 0; pencil < n; ++pencil) {
      ahead_.step();
      Index node = at.first + pencil * at.next_pencil;
      for (Index i = 0; i < n; ++i, node += at.next_node, flux += wave_pitch)
        store(Eq::flux(load<V, sizes.unknowns>(state + node * state_pitch),
                       normal<axis>(normals, node)),
              flux);
    }
    for (Index c = 0; c < wave_pitch; c += lanes) {
      Pencils<double> to{slopes + c, at.next_node * slope_pitch, at.next_pencil * slope_pitch};
      derivative_({state + at.first * state_pitch + c, at.next_node * state_pitch,
                   at.next_pencil * state_pitch},
                  to, n);
      to.first += wave_pitch;
      derivative_({fluxes_ + c, wave_pitch, n * wave_pitch}, to, n);
    }
    const double lift = 1 / stage_.op.weights[0];
    const double* const incoming = incoming_;
    for_each_end<axis>(number, [&](int face, Index a, Index node, const auto& q,
                                   const auto& outward,
                                   const auto& coupling) RIDGEPOINT_INLINE_LAMBDA {
      const auto jump = Eq::jump(q, outward, coupling,
                                 load<V, sizes.waves>(incoming + (face * n * n + a) * wave_pitch));
      double* const end = slopes + (node - at.first) * slope_pitch;
      auto sums = load<V, 2 * sizes.waves>(end);
      add_multiple(face % 2 == 0 ? -lift : lift, jump.u, sums.data());
      add_multiple(lift, jump.flux, sums.data() + sizes.waves);
      store(sums, end);
    });
  }

  template <int axis>
  RIDGEPOINT_INLINE static void add_axis(const Coefficients& normals, Index node,
                                         const double* slopes, Values<V, sizes.unknowns>& rate) {
#pragma GCC unroll 3
    for (int c = 0; c < sizes.waves; ++c)
      rate[c] = rate[c] + load<V>(slopes + wave_pitch + c * lanes);
    Eq::add_gradient(normal<axis>(normals, node), load<V, sizes.waves>(slopes), rate);
  }

  // A store of a pack may alias anything, so all that a loop needs is first copied to locals.
  void update_plane(Index k) const {
    const Index n = n_;
    const Values<V, 3> factors{V(-stage_.dt), V(stage_.advance), V(stage_.keep)};
    const std::array<Coefficients, 3> normals = batch_.normals;
    const Coefficients masses = batch_.masses;
    const std::array<const double*, 3> slopes{along_x_, along_y_,
                                              along_z_ + k * n * n * slope_pitch};
    double* const state = state_;
    double* const change = stage_.change + number_ * stage_.op.batch_size();
    for (Index row = 0; row < n * n; row += n) {
      ahead_.step();
      for (Index a = row; a < row + n; ++a) {
        const Index node = k * n * n + a;
        auto rate = zeros<V, sizes.unknowns>();
        add_axis<0>(normals[0], node, slopes[0] + a * slope_pitch, rate);
        add_axis<1>(normals[1], node, slopes[1] + a * slope_pitch, rate);
        add_axis<2>(normals[2], node, slopes[2] + a * slope_pitch, rate);
        update_node<Eq>(rate, masses.at(node), factors, state + node * state_pitch,
                        change + node * state_pitch);
      }
    }
  }

  template <int axis>
  void put_waves(Index number) const {
    double* const traces = stage_.next_traces + stage_.op.trace(number_, 0);
    const Index size = n_ * n_;
    for_each_end<axis>(
        number, [&](int face, Index a, Index /*node*/, const auto& q, const auto& outward,
                    const auto& coupling) RIDGEPOINT_INLINE_LAMBDA {
          store(Eq::outgoing(q, outward, coupling), traces + (face * size + a) * wave_pitch);
        });
  }

  const Stage& stage_;
  const Batch& batch_;
  Index number_;
  Index n_;
  Derivative derivative_;
  Lookahead& ahead_;
  double* state_;
  // Scratch.
  double* incoming_;
  double* fluxes_;
  double* along_x_;
  double* along_y_;
  double* along_z_;
};

/// What the batch `next` needs first, after what this one needs last.
void plan_lookahead(const Stage& stage, Index number, Index next, Lookahead& ahead) {
  const Operator& op = stage.op;
  const auto add = [&](const Coefficients& values, Index nodes) {
    ahead.add(values.first, values.pitch * nodes);
  };
  ahead.add(stage.change + number * op.batch_size(), op.batch_size());
  ahead.add(stage.next_traces + op.trace(number, 0), faces * op.trace_size());
  const Batch& batch = op.batches[next];
  ahead.add(stage.state + next * op.batch_size(), op.batch_size());
  for (const Coefficients& normals : batch.normals) add(normals, op.nodes());
  add(batch.masses, op.nodes());
  for (const Coefficients& couplings : batch.couplings) add(couplings, op.face_size());
  for (int face = 0; face < faces; ++face) {
    Index last = -1;
    for (const Index lane : {Index{0}, op.lanes - 1}) {
      const Index block =
          round_down(op.links[(next * faces + face) * op.lanes + lane].offset, op.lanes);
      if (std::exchange(last, block) != block) ahead.add(stage.traces + block, op.trace_size());
    }
  }
  ahead.spread_over(4 * op.face_size());
}

template <class V, Form form, bool prefetch>
void fused(const Stage& stage) {
  const Operator& op = stage.op;
  const Derivative derivative = choose_derivative(op, form);
  const Index count = std::ssize(stage.batches);
  const Index runs = std::min<Index>(count, 16 * thread_count());
  parallel_queue("fused", runs, [&](Index run, int worker) {
    double* const scratch = stage.scratch + worker * scratch_of_a_thread(op);
    for (Index b = part_begin(count, runs, run); b < part_begin(count, runs, run + 1); ++b) {
      const Index number = stage.batches[b];
      Lookahead ahead;
      if (prefetch && b + 1 < count) plan_lookahead(stage, number, stage.batches[b + 1], ahead);
      specialise(op.equation, [&]<class Eq> {
        if constexpr (Eq::sizes.normal == 3) {
          if (op.batches[number].cartesian)
            return Visit<Eq, V, true>(stage, number, derivative, scratch, ahead).run();
        }
        return Visit<Eq, V, false>(stage, number, derivative, scratch, ahead).run();
      });
    }
  });
}

template <class V, Form form, bool prefetch>
bool register_fused(const char* name, const char* description, int rung) {
  return register_variant(
      {.name = name,
       .description = description,
       .rung = rung,
       .lanes = lanes_of<V>,
       .scratch = [](const Operator& op,
                     Index /*batches*/) { return thread_count() * scratch_of_a_thread(op); },
       .run = fused<V, form, prefetch>});
}

using Pack = simd::Pack<double>;

const std::array registered{
    register_fused<double, Form::plain, false>("fused", "volume, faces and update in one visit",
                                               30),
    register_fused<Pack, Form::plain, false>("batched", "SIMD across elements", 40),
    register_fused<Pack, Form::even_odd, false>("even_odd", "derivatives of even and odd parts",
                                                50),
    register_fused<Pack, Form::even_odd, true>("prefetched", "software prefetch of the next batch",
                                               60)};

}  // namespace
}  // namespace ridgepoint::dg
