// Pruned transforms. Only a tenth of the grid is surface, yet an FFT works on all of it, and its
// output then has to be sorted into lines. Here each axis is transformed only where there is
// something: x for the surface points, y for m planes, and z straight into the lines.
#include <bit>
#include <vector>

#include "common/parallel/views.hpp"
#include "miniapps/pvfmm_vlist/kernels/pencil.hpp"
#include "miniapps/pvfmm_vlist/kernels/transform.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"

namespace ridgepoint::fmm {
namespace {

template <class Real, int m>
class PrunedTransform final : public Transform<Real> {
  static constexpr int n = 2 * m - 1;
  static constexpr int lanes = simd::native_lanes<Real>;
  using Pack = simd::Pack<Real>;

  // A row of m values is covered by packs, of which the last may overlap the one before.
  static constexpr int row_lanes = std::min<int>(lanes, std::bit_floor(unsigned{m}));
  static constexpr int row_packs = divide_up(m, row_lanes);
  using RowPack = simd::Pack<Real, row_lanes>;
  static constexpr int pack_start(int pack) { return std::min(pack * row_lanes, m - row_lanes); }

  // Between the y and z transforms, a signal is [z][real, imaginary][y frequency][x frequency].
  static constexpr Index plane = round_up(Index{n} * m, lanes);
  static constexpr Index signal_size = plane * 2 * m;

 public:
  explicit PrunedTransform(int components)
      : layout_{m, n, components, lanes},
        planes_(zeroed_on_host<Real>("planes", signal_size * 8 * components)) {
    for (int x = 0; x < m; ++x) {
      for (int k = 0; k < m; ++k) {
        const double angle = Pencil<Real, m>::angle(k, x);
        const std::array phase{std::cos(angle), -std::sin(angle)};
        for (int part = 0; part < 2; ++part) {
          from_x_[x][part][k] = static_cast<Real>(phase[part]);
          // Each frequency but the first stands for its conjugate too.
          to_x_[k][part][ends_first(x)] = static_cast<Real>((k == 0 ? 1 : 2) * phase[part]);
        }
      }
    }
  }

  void forward(const Surfaces& densities, Real* group) override {
    for_each_signal(densities, [&](Index signal, const double* values) {
      for (int z = 0; z < m; ++z) values = forward_plane(z, values, plane_of(signal, z));
    });
    for (Index first = 0; first < plane; first += lanes, group += n * layout_.layer_pitch()) {
      for_each_signal(densities, [&](Index signal, const double* /*values*/) {
        pencil_.template forward<Pack>({plane_of(signal, 0) + first, 2 * plane, plane},
                                       {group + signal * 2 * lanes, layout_.layer_pitch(), lanes});
      });
    }
  }

  void add_inverse(const Real* group, const Surfaces& check_values) override {
    for (Index first = 0; first < plane; first += lanes, group += n * layout_.layer_pitch()) {
      for_each_signal(check_values, [&](Index signal, double* /*values*/) {
        pencil_.template inverse<Pack>({group + signal * 2 * lanes, layout_.layer_pitch(), lanes},
                                       {plane_of(signal, 0) + first, 2 * plane, plane});
      });
    }
    for_each_signal(check_values, [&](Index signal, double* values) {
      for (int z = 0; z < m; ++z) values = inverse_plane(z, plane_of(signal, z), values);
    });
  }

 private:
  using Row = std::array<std::array<Real, m>, 2>;  ///< real parts, then imaginary ones

  /// Other rows have a point at each end only.
  static constexpr bool is_full(int y, int z) {
    return y == 0 || y == m - 1 || z == 0 || z == m - 1;
  }
  static constexpr int ends_first(int x) { return x == 0 ? 0 : x == m - 1 ? 1 : x + 1; }

  template <class Visit>
  RIDGEPOINT_INLINE void for_each_signal(const Surfaces& surfaces, Visit visit) const {
    for (int box = 0; box < 8; ++box) {
      for (int c = 0; c < layout_.components && surfaces[box] != nullptr; ++c)
        visit(box * layout_.components + c, surfaces[box] + c);
    }
  }

  [[nodiscard]] Real* plane_of(Index signal, int z) const {
    return planes_.data() + signal * signal_size + 2 * plane * z;
  }

  /// Returns where the next plane's values start.
  const double* forward_plane(int z, const double* values, Real* to) const {
    using PackedRow = std::array<std::array<Real, row_packs * row_lanes>, 2>;
    alignas(simd::native_bytes) std::array<PackedRow, m> rows;
    for (int y = 0; y < m; ++y) {
      std::array<RowPack, 2 * row_packs> sums;
      sums.fill(RowPack(Real{}));
      for (int x = 0; x < m; x += is_full(y, z) ? 1 : m - 1, values += layout_.components) {
        const RowPack value(static_cast<Real>(*values));
#pragma GCC unroll 12
        for (int p = 0; p < 2 * row_packs; ++p)
          sums[p] = mul_add(value, RowPack::load(&from_x_[x][p % 2][pack_start(p / 2)]), sums[p]);
      }
#pragma GCC unroll 12
      for (int p = 0; p < 2 * row_packs; ++p) sums[p].store(&rows[y][p % 2][p / 2 * row_lanes]);
    }
    for (int p = 0; p < row_packs; ++p) {
      constexpr Index length = row_packs * row_lanes;
      pencil_.template forward<RowPack>({&rows[0][0][p * row_lanes], 2 * length, length},
                                        {to + pack_start(p), m, plane});
    }
    return values;
  }

  double* inverse_plane(int z, const Real* from, double* values) const {
    std::array<Row, m> rows;
    for (int p = 0; p < row_packs; ++p) {
      pencil_.template inverse<RowPack>({from + pack_start(p), m, plane},
                                        {&rows[0][0][pack_start(p)], 2 * m, m});
    }
    for (int y = 0; y < m; ++y) {
      const bool full = is_full(y, z);
      const std::array<Real, m> points =
          full ? inverse_row<row_packs>(rows[y]) : inverse_row<1>(rows[y]);
      for (int x = 0; x < m; x += full ? 1 : m - 1, values += layout_.components)
        *values += points[ends_first(x)];
    }
    return values;
  }

  template <int packs>
  [[nodiscard]] RIDGEPOINT_INLINE std::array<Real, m> inverse_row(const Row& row) const {
    std::array<Real, m> points{};
#pragma GCC unroll 6
    for (int p = 0; p < packs; ++p) {
      std::array<RowPack, 2> sums{RowPack(Real{}), RowPack(Real{})};
#pragma GCC unroll 24
      for (int term = 0; term < 2 * m; ++term) {
        const int k = term / 2;
        const int part = term % 2;
        sums[part] = mul_add(RowPack(row[part][k]), RowPack::load(&to_x_[k][part][pack_start(p)]),
                             sums[part]);
      }
      (sums[0] + sums[1]).store(&points[pack_start(p)]);
    }
    return points;
  }

  SpectrumLayout layout_;
  Pencil<Real, m> pencil_;
  std::array<Row, m> from_x_{};  ///< by x, for each frequency
  std::array<Row, m> to_x_{};    ///< by frequency, for each x with the two ends first
  HostView<Real> planes_;
};

/// Higher orders are seldom used, and each would take seconds to compile.
constexpr int highest_pruned_order = 12;

template <class Real, int m = lowest_order>
std::unique_ptr<Transform<Real>> for_order(const SpectrumLayout& layout) {
  if constexpr (m < highest_pruned_order) {
    if (layout.order > m) return for_order<Real, m + 1>(layout);
  }
  if (layout.order > m) return fftw_transform<Real>(layout);
  return std::make_unique<PrunedTransform<Real, m>>(layout.components);
}

}  // namespace

template <class Real>
std::unique_ptr<Transform<Real>> pruned_transform(const SpectrumLayout& layout) {
  return for_order<Real>(layout);
}

template std::unique_ptr<Transform<float>> pruned_transform(const SpectrumLayout&);
template std::unique_ptr<Transform<double>> pruned_transform(const SpectrumLayout&);

}  // namespace ridgepoint::fmm
