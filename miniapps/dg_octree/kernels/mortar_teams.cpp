// The mortars on the device. A team takes a hanging face through its four interpolations, each
// along one axis, and keeps the values between them in its scratch memory.
#include "common/parallel/teams.hpp"
#include "miniapps/dg_octree/kernels/mortar.hpp"
#include "miniapps/dg_octree/kernels/mortar_terms.hpp"

namespace ridgepoint::dg {
namespace {

template <class Eq>
struct MortarKernel {
  using Terms = MortarTerms<Eq, double>;
  using Unknowns = typename Terms::Unknowns;
  static constexpr int unknowns = Terms::unknowns;

  Operator op;
  const Index* mortars;
  double* traces;

  /// Two halves, four parts and the means.
  [[nodiscard]] Index scratch() const { return (6 * op.face_size() + 2) * unknowns; }

  /// sum + one row of a matrix times the nodes from `first` on, which are `step` apart.
  KOKKOS_FORCEINLINE_FUNCTION Unknowns plus_row(Unknowns sum, const double* matrices, int side,
                                                int row, const double* sheets, int first,
                                                int step) const {
    for (Index j = 0; j < op.n; ++j)
      add_multiple(matrices[(side * op.n + row) * op.n + j],
                   load<double, unknowns>(sheets + (first + j * step) * unknowns), sum.data());
    return sum;
  }

  KOKKOS_FUNCTION void operator()(const Team<>& team) const {
    const Index number = mortars[team.number()];
    const MortarBatch& batch = op.mortars[number];
    const auto n = static_cast<int>(op.n);
    const int size = n * n;
    const Unknowns none = zeros<double, unknowns>();
    double* const halves = team.scratch;
    double* const parts = halves + 2 * size * unknowns;
    auto& means = *reinterpret_cast<typename Terms::Means*>(parts + 4 * size * unknowns);

    team.for_each(2 * size, [&](int m) {
      if (m == 0) means = Terms::means(op, batch, traces);
      store(plus_row(none, op.to_halves, m / size, m / n % n, traces + batch.state, m % n, n),
            halves + m * unknowns);
    });
    team.for_each(4 * size, [&](int m) {
      const int part = m / size;
      const int a = m % size;
      const Link& link = op.mortar_links[number * 4 + part];
      const Unknowns q =
          plus_row(none, op.to_halves, part % 2, a % n, halves, part / 2 * size + a / n * n, 1);
      const double* const incoming =
          traces + link.offset + op.turned[link.orientation * size + a] * Terms::waves;
      store(Terms::exchange_waves(batch, part, a, q, incoming, traces), parts + m * unknowns);
    });
    team.for_each(2 * size, [&](int m) {
      Unknowns rate = none;
      for (int side = 0; side < 2; ++side)
        rate = plus_row(rate, op.from_halves, side, m % n, parts,
                        (m / size * 2 + side) * size + m % size / n * n, 1);
      store(rate, halves + m * unknowns);
    });
    team.for_each(size, [&](int a) {
      Unknowns rate = Terms::coarse_rate(batch, traces, means, a);
      for (int side = 0; side < 2; ++side)
        rate = plus_row(rate, op.from_halves, side, a / n, halves, side * size + a % n, n);
      store(rate, traces + batch.rates + a * unknowns);
    });
  }
};

}  // namespace

void launch_mortars(const Operator& op, std::span<const Index> mortar_batches, double* traces) {
  specialise(op.equation, [&]<class Eq> {
    const MortarKernel<Eq> kernel{op, mortar_batches.data(), traces};
    parallel_teams("mortars", {std::ssize(mortar_batches), 4 * op.face_size(), kernel.scratch()},
                   kernel);
  });
}

}  // namespace ridgepoint::dg
