#include "miniapps/pvfmm_vlist/operators/device_translations.hpp"

#include "common/parallel/loops.hpp"
#include "common/simd/scalar.hpp"

namespace ridgepoint::fmm {
namespace {

DeviceView<double> matrix_on_device(const Matrix& matrix, Transposed transposed) {
  const Index n = matrix.rows;
  std::vector<double> values = matrix.values;
  for (Index m = 0; m < n * n && transposed == Transposed::yes; ++m)
    values[m] = matrix.values[m / n + m % n * n];
  return copy_to_device("operator", values);
}

/// A thread finds the same row of several products, so it loads each entry of the matrix once for
/// all of them. Neighbouring threads have neighbouring rows, and read the same entry of a vector.
void multiply_on_device(const double* matrix, Index n, const double* vectors, Index count,
                        double* results) {
  constexpr int at_once = 8;
  parallel_range(
      "multiply", n * divide_up(count, at_once), KOKKOS_LAMBDA(Index thread) {
        const Index row = thread % n;
        const Index first = thread / n * at_once;
        std::array<double, at_once> sums{};
        for (Index k = 0; k < n; ++k) {
          const double entry = matrix[row + k * n];
          for (int v = 0; v < at_once; ++v)
            sums[v] = mul_add(entry, vectors[std::min(first + v, count - 1) * n + k], sums[v]);
        }
        for (int v = 0; v < at_once; ++v) {
          if (first + v < count) results[(first + v) * n + row] = sums[v];
        }
      });
}

}  // namespace

DeviceTranslations::DeviceTranslations(const Translations& host) : size_(host.size()) {
  const Matrix to_parent = host.whole_to_parent();
  const auto [second, first] = host.whole_inverse();
  up_ = {matrix_on_device(to_parent, Transposed::no), matrix_on_device(first, Transposed::no),
         matrix_on_device(second, Transposed::no)};
  down_ = {matrix_on_device(to_parent, Transposed::yes), matrix_on_device(second, Transposed::yes),
           matrix_on_device(first, Transposed::yes)};
  std::vector<int> images;
  std::vector<double> signs;
  for (const auto& [image, sign] : host.symmetry().reflections()) {
    images.insert(images.end(), image.begin(), image.end());
    signs.insert(signs.end(), sign.begin(), sign.end());
  }
  images_ = copy_to_device("images", images);
  signs_ = copy_to_device("signs", signs);
}

void DeviceTranslations::solve(Direction direction, double* boxes, Index count) {
  const Matrices& matrices = direction == Direction::up ? up_ : down_;
  ensure_size(after_, "products", count * size_);
  multiply_on_device(matrices.first.data(), size_, boxes, count, after_.data());
  multiply_on_device(matrices.second.data(), size_, after_.data(), count, boxes);
}

void DeviceTranslations::translate(Direction direction, const Moves& moves, const double* densities,
                                   double* boxes) {
  const Index n = size_;
  const Index count = std::ssize(moves.list);
  if (count == 0) return;
  ensure_size(before_, "reflected", count * n);
  ensure_size(after_, "products", count * n);
  double* const before = before_.data();
  double* const after = after_.data();
  const DeviceView<int> images = images_;
  const DeviceView<double> signs = signs_;
  parallel_range(
      "reflect", count * n, KOKKOS_LAMBDA(Index m) {
        const Moves::Move move = moves.list(m / n);
        const Index i = move.child * n + m % n;
        before[m] = signs(i) * densities[move.from * n + images(i)];
      });
  multiply_on_device((direction == Direction::up ? up_ : down_).translation.data(), n, before,
                     count, after);
  const double width = direction == Direction::up ? 1 : 0.5;  // of the box that gets the values
  parallel_range(
      "reflect_back", (std::ssize(moves.starts) - 1) * n, KOKKOS_LAMBDA(Index value) {
        for (int m = moves.starts(value / n); m < moves.starts(value / n + 1); ++m) {
          const Index i = moves.list(m).child * n + value % n;
          boxes[value] += width * signs(i) * after[m * n + images(i)];
        }
      });
}

}  // namespace ridgepoint::fmm
