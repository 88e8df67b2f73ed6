// The coarse face is interpolated to the four small ones, and the flux is found there. The small
// faces take it as from any neighbour. It returns to the coarse face by the interpolation's
// adjoint, so that what leaves one side enters the other, and energy can only be lost.
//
// On a curved face the projected normals differ from the coarse ones by a small defect R, which
// would stir a constant state. Two terms cancel it: flux(mean q, R) is taken from each node, and
// mean gradient(R, u) is added. They are transposes again, and R has a mean of zero, so energy and
// conservation are untouched.
#include "miniapps/dg_octree/kernels/mortar.hpp"

#include "common/parallel/threads.hpp"
#include "common/simd/pack.hpp"
#include "miniapps/dg_octree/kernels/access.hpp"
#include "miniapps/dg_octree/kernels/derivative.hpp"

namespace ridgepoint::dg {
namespace {

template <class Eq, class V>
class Mortars {
  static constexpr Sizes sizes = Eq::sizes;
  static constexpr Index lanes = lanes_of<V>;
  static constexpr Index pitch = sizes.unknowns * lanes;
  using Unknowns = Values<V, sizes.unknowns>;

 public:
  Mortars(const Operator& op, double* traces, double* scratch)
      : op_(op),
        n_(op.n),
        traces_(traces),
        scratch_(scratch),
        product_(choose_derivative(op, Form::plain)) {}

  /// Meanwhile it prefetches the data of the batch that is `next`.
  void run(Index number, Index next) {
    plan_lookahead(next);
    const MortarBatch& batch = op_.mortars[number];
    double* const half = sheet(0);
    double* const half_rates = sheet(1);
    double* const part = sheet(2);
    start_rates(batch);
    for (int side_b = 0; side_b < 2; ++side_b) {
      apply<false>(op_.to_halves + side_b * n_ * n_, n_, traces_ + batch.state, half);
      for (int side_a = 0; side_a < 2; ++side_a) {
        const int p = side_a + 2 * side_b;
        apply<false>(op_.to_halves + side_a * n_ * n_, 1, half, part);
        gather<sizes.waves, lanes>(op_, traces_, op_.mortar_links + (number * 4 + p) * lanes,
                                   sheet(3));
        exchange_waves(batch, p, sheet(3), part);
        if (side_a == 0) apply<false>(op_.from_halves, 1, part, half_rates);
        if (side_a == 1) apply<true>(op_.from_halves + n_ * n_, 1, part, half_rates);
      }
      apply<true>(op_.from_halves + side_b * n_ * n_, n_, half_rates, traces_ + batch.rates);
    }
  }

 private:
  [[nodiscard]] double* sheet(int number) const { return scratch_ + number * n_ * n_ * pitch; }

  void plan_lookahead(Index next) {
    const MortarBatch& batch = op_.mortars[next];
    ahead_.clear();
    ahead_.add_linked(op_, traces_, op_.mortar_links + next * 4 * lanes, 4 * lanes);
    ahead_.add(traces_ + batch.state, batch.outgoing[3] + op_.trace_size() - batch.state);
    ahead_.spread_over(10 * sizes.unknowns * n_);
  }

  /// A matrix along the face's axis whose nodes are `step` apart. To `add`, it uses the last sheet.
  template <bool add>
  void apply(const double* matrix, Index step, const double* from, double* to) {
    Derivative product = product_;
    product.matrix = matrix;
    double* const result = add ? sheet(3) : to;
    const Index across = (step == 1 ? n_ : 1) * pitch;
    for (Index c = 0; c < pitch; c += lanes)
      product({from + c, step * pitch, across}, {result + c, step * pitch, across}, n_,
              ahead_.errand(n_));
    for (Index a = 0, end = n_ * n_ * pitch; add && a < end; a += lanes)
      store(load<V>(to + a) + load<V>(result + a), to + a);
  }

  /// Replaces the states on one part by their rates.
  void exchange_waves(const MortarBatch& batch, int p, const double* incoming, double* part) const {
    for (Index a = 0; a < n_ * n_; ++a, part += pitch) {
      const Index wave = a * sizes.waves * lanes;
      const auto q = load<V, sizes.unknowns>(part);
      const auto normal = load<V, sizes.normal>(batch.normals[p].at(a));
      const auto coupling = load<V, sizes.couplings>(batch.couplings[p].at(a));
      store(Eq::outgoing(q, normal, coupling), traces_ + batch.outgoing[p] + wave);
      store(face_rate(q, normal,
                      Eq::jump(q, normal, coupling, load<V, sizes.waves>(incoming + wave))),
            part);
    }
  }

  template <class Normal>
  RIDGEPOINT_INLINE static Unknowns face_rate(const Unknowns& q, const Normal& normal,
                                              const Jump<V, sizes.waves>& jump) {
    Unknowns rate = zeros<V, sizes.unknowns>();
    const auto flux = Eq::flux(q, normal);
    for (int c = 0; c < sizes.waves; ++c) rate[c] = flux[c] + jump.flux[c];
    Eq::add_gradient(normal, jump.u, rate);
    return rate;
  }

  /// Takes away what the coarse element does on that face with couplings of zero, and the defect.
  void start_rates(const MortarBatch& batch) const {
    const double* const state = traces_ + batch.state;
    Unknowns mean = zeros<V, sizes.unknowns>();
    Unknowns mean_gradient = mean;
    for (Index b = 0, a = 0; b < n_; ++b) {
      for (Index i = 0; i < n_; ++i, ++a) {
        const double weight = op_.weights[i] * op_.weights[b] / 4;
        add_multiple(weight, load<V, sizes.unknowns>(state + a * pitch), mean.data());
        auto u = zeros<V, sizes.waves>();
        add_multiple(weight, load<V, sizes.waves>(state + a * pitch), u.data());
        Eq::add_gradient(load<V, sizes.normal>(batch.defects.at(a)), u, mean_gradient);
      }
    }
    for (Index a = 0; a < n_ * n_; ++a) {
      const auto q = load<V, sizes.unknowns>(state + a * pitch);
      const auto normal = load<V, sizes.normal>(batch.coarse_normals.at(a));
      const auto idle = Eq::jump(q, normal, zeros<V, sizes.couplings>(), zeros<V, sizes.waves>());
      Unknowns rate = mean_gradient;
      add_multiple(-1, face_rate(q, normal, idle), rate.data());
      add_multiple(-1, Eq::flux(mean, load<V, sizes.normal>(batch.defects.at(a))), rate.data());
      store(rate, traces_ + batch.rates + a * pitch);
    }
  }

  const Operator& op_;
  Index n_;
  double* traces_;
  double* scratch_;
  Derivative product_;  ///< which takes any matrix
  Lookahead ahead_;
};

}  // namespace

void run_mortars(const Operator& op, std::span<const Index> mortar_batches, double* traces,
                 double* scratch) {
  const Index count = std::ssize(mortar_batches);
  const Index shares = std::min<Index>(count, thread_count());
  parallel_tasks("mortars", shares, [&](Index share) {
    const auto run = [&](auto mortars) {
      for (Index m = part_begin(count, shares, share); m < part_begin(count, shares, share + 1);
           ++m)
        mortars.run(mortar_batches[m], mortar_batches[std::min(m + 1, count - 1)]);
    };
    double* const own = scratch + share * mortar_scratch(op);
    specialise(op.equation, [&]<class Eq> {
      if (op.lanes == 1) return run(Mortars<Eq, double>(op, traces, own));
      return run(Mortars<Eq, simd::Pack<double>>(op, traces, own));
    });
  });
}

}  // namespace ridgepoint::dg
