// Each element is a SIMD lane, so no degree leaves a remainder. With the degree fixed at compile
// time a pencil stays in registers, and its even and odd parts need half the multiplications.
#include <array>

#include "common/simd/pack.hpp"
#include "exercises/derivative/task.hpp"

namespace ridgepoint::exercise {
namespace {

using Pack = simd::Pack<double>;

template <std::size_t count>
RIDGEPOINT_INLINE Pack dot(const double* factors, const std::array<Pack, count>& values) {
  Pack sum = Pack(factors[0]) * values[0];
#pragma GCC unroll 7
  for (std::size_t j = 1; j < count; ++j) sum = mul_add(Pack(factors[j]), values[j], sum);
  return sum;
}

template <int n>
void with_nodes(const double* folded, Pencils<const double> values, Pencils<double> slopes,
                Index count) {
  constexpr int half = (n + 1) / 2;
  for (Index pencil = 0; pencil < count; ++pencil) {
    std::array<Pack, half> even;
    std::array<Pack, n / 2> odd;
#pragma GCC unroll 7
    for (int j = 0; j < n / 2; ++j) {
      const Pack near = Pack::load(values.node(pencil, j));
      const Pack far = Pack::load(values.node(pencil, n - 1 - j));
      even[j] = near + far;
      odd[j] = near - far;
    }
    if constexpr (n % 2 == 1) {
      even[n / 2] = Pack::load(values.node(pencil, n / 2));
      dot(folded + n / 2 * n + half, odd).store(slopes.node(pencil, n / 2));
    }
#pragma GCC unroll 7
    for (int i = 0; i < n / 2; ++i) {
      const Pack from_even = dot(folded + i * n, even);
      const Pack from_odd = dot(folded + i * n + half, odd);
      (from_odd + from_even).store(slopes.node(pencil, i));
      (from_odd - from_even).store(slopes.node(pencil, n - 1 - i));
    }
  }
}

template <int... extra>
constexpr auto kernels(std::integer_sequence<int, extra...> /*extras*/) {
  return std::array{with_nodes<2 + extra>...};
}

}  // namespace

void differentiate(const Matrix& matrix, Pencils<const double> values, Pencils<double> slopes,
                   Index count) {
  static constexpr auto by_nodes = kernels(std::make_integer_sequence<int, most_nodes - 1>());
  by_nodes[matrix.n - 2](matrix.folded, values, slopes, count);
}

}  // namespace ridgepoint::exercise
