#include "miniapps/dg_octree/kernels/derivative.hpp"

#include "common/simd/pack.hpp"
#include "miniapps/dg_octree/kernels/access.hpp"

namespace ridgepoint::dg {
namespace {

template <class V, std::size_t count>
RIDGEPOINT_INLINE V combine(const double* factors, const std::array<V, count>& values) {
  V sum = V(factors[0]) * values[0];
#pragma GCC unroll 13
  for (std::size_t j = 1; j < count; ++j) sum = mul_add(V(factors[j]), values[j], sum);
  return sum;
}

template <class V, int n>
RIDGEPOINT_INLINE void plain(const double* matrix, const double* from, Index from_step, double* to,
                             Index step) {
  Values<V, n> values;
#pragma GCC unroll 13
  for (int j = 0; j < n; ++j) values[j] = load<V>(from + j * from_step);
#pragma GCC unroll 13
  for (int i = 0; i < n; ++i) store(combine(matrix + i * n, values), to + i * step);
}

template <class V, int n>
RIDGEPOINT_INLINE void even_odd(const double* matrix, const double* from, Index from_step,
                                double* to, Index step) {
  constexpr int half = (n + 1) / 2;
  Values<V, half> even;
  Values<V, n / 2> odd;
#pragma GCC unroll 7
  for (int j = 0; j < n / 2; ++j) {
    const V near = load<V>(from + j * from_step);
    const V far = load<V>(from + (n - 1 - j) * from_step);
    even[j] = near + far;
    odd[j] = near - far;
  }
  if constexpr (n % 2 == 1) even[n / 2] = load<V>(from + n / 2 * from_step);
#pragma GCC unroll 7
  for (int i = 0; i < n / 2; ++i) {
    const V from_even = combine(matrix + i * n, even);
    const V from_odd = combine(matrix + i * n + half, odd);
    store(from_odd + from_even, to + i * step);
    store(from_odd - from_even, to + (n - 1 - i) * step);
  }
  if constexpr (n % 2 == 1) store(combine(matrix + n / 2 * n + half, odd), to + n / 2 * step);
}

template <class V, int n, Form form>
void differentiate(const double* matrix, const Pencils<const double>& values,
                   const Pencils<double>& slopes, Index count, PrefetchStream prefetches) {
  const auto [first_from, from_step, from_pencil] = values;
  const auto [first_to, to_step, to_pencil] = slopes;
  for (Index pencil = 0; pencil < count; ++pencil) {
    prefetches.turn();
    const double* const from = simd::opaque(first_from + pencil * from_pencil);
    double* const to = simd::opaque(first_to + pencil * to_pencil);
    if constexpr (form == Form::plain) {
      plain<V, n>(matrix, from, from_step, to, to_step);
    } else {
      even_odd<V, n>(matrix, from, from_step, to, to_step);
    }
  }
}

template <int n = 2>
Derivative for_degree(const Operator& op, Form form) {
  if constexpr (n <= highest_degree) {
    if (op.n > n) return for_degree<n + 1>(op, form);
  }
  using Pack = simd::Pack<double>;
  if (op.lanes == 1) return {differentiate<double, n, Form::plain>, op.derivative};
  if (form == Form::plain) return {differentiate<Pack, n, Form::plain>, op.derivative};
  return {differentiate<Pack, n, Form::even_odd>, op.folded};
}

}  // namespace

Derivative choose_derivative(const Operator& op, Form form) { return for_degree(op, form); }

}  // namespace ridgepoint::dg
