#include "miniapps/dg_octree/setup/basis.hpp"

#include <cmath>
#include <numbers>

#include "miniapps/dg_octree/forest/orientation.hpp"
#include "miniapps/dg_octree/kernels/operator.hpp"

namespace ridgepoint::dg {
namespace {

long double legendre(int degree, long double x) { return std::legendrel(degree, x); }

/// The points are the zeros of x P_N - P_(N-1), whose derivative is (N + 1) P_N.
long double lobatto_point(int degree, Index i) {
  if (2 * i == degree) return 0;
  if (2 * i > degree) return -lobatto_point(degree, degree - i);
  long double x = -std::cos(std::numbers::pi_v<long double> * i / degree);
  for (int step = 0; step < 12 && i > 0; ++step)
    x -= (x - legendre(degree - 1, x) / legendre(degree, x)) / (degree + 1);
  return x;
}

std::vector<double> derivative_matrix(int degree) {
  const Index n = degree + 1;
  std::vector<double> matrix(n * n);
  for (Index i = 0; i < n; ++i) {
    const long double x = lobatto_point(degree, i);
    for (Index j = 0; j < n; ++j) {
      const long double y = lobatto_point(degree, j);
      if (j != i)
        matrix[i * n + j] =
            static_cast<double>(legendre(degree, x) / legendre(degree, y) / (x - y));
    }
  }
  matrix.back() = degree * (degree + 1) / 4.0;
  matrix.front() = -matrix.back();
  return matrix;
}

std::vector<double> fold(const std::vector<double>& matrix, Index n) {
  std::vector<double> folded;
  for (Index i = 0; 2 * i < n; ++i) {
    const double* const row = &matrix[i * n];
    for (Index j = 0; j < n / 2; ++j) folded.push_back((row[j] + row[n - 1 - j]) / 2);
    if (n % 2 == 1) folded.push_back(row[n / 2]);
    for (Index j = 0; j < n / 2; ++j) folded.push_back((row[j] - row[n - 1 - j]) / 2);
  }
  return folded;
}

/// Loops this short are several times as fast if their length is a constant, as it is up to here.
constexpr int longest_fixed_pencil = 8;

/// The nodes of a pencil are `step` apart.
template <int fixed = longest_fixed_pencil>
void apply_along(Index points, Index step, const double* matrix, std::span<const double> values,
                 double* __restrict result) {
  if constexpr (fixed > 0) {
    if (points != fixed) return apply_along<fixed - 1>(points, step, matrix, values, result);
  }
  const Index n = fixed > 0 ? fixed : points;
  for (Index outer = 0; outer < std::ssize(values); outer += n * step) {
    for (Index first = outer; first < outer + step; ++first) {
      for (Index i = 0; i < n; ++i) {
        double sum = 0;
        for (Index j = 0; j < n; ++j) sum += matrix[i * n + j] * values[first + j * step];
        result[first + i * step] = sum;
      }
    }
  }
}

}  // namespace

Basis::Basis(int degree)
    : n(degree + 1),
      derivative(derivative_matrix(degree)),
      folded(fold(derivative, n)),
      from_halves(2 * n * n) {
  for (Index i = 0; i < n; ++i) {
    const long double x = lobatto_point(degree, i);
    points.push_back(static_cast<double>(x));
    weights.push_back(static_cast<double>(2 / (n * degree * std::pow(legendre(degree, x), 2))));
  }
  for (Index half = 0; half < 2; ++half) {
    for (Index i = 0; i < n; ++i) {
      const std::vector<double> row = at((points[i] + (half == 0 ? -1 : 1)) / 2);
      to_halves.insert(to_halves.end(), row.begin(), row.end());
      for (Index j = 0; j < n; ++j)
        from_halves[(half * n + j) * n + i] = row[j] * weights[i] / weights[j];
    }
  }
  const Box cube = box_of({n, n, n});
  for_each_point(cube, [&](const Index3& at) {
    node_weights.push_back(weights[at[0]] * weights[at[1]] * weights[at[2]]);
  });
  for (int face = 0; face < faces; ++face) {
    const Index end = face % 2 * (n - 1);
    for_each_point(cube.with(face / 2, end, end + 1), [&](const Index3& index) {
      face_nodes.push_back(static_cast<int>(cube.offset(index)));
    });
  }
  for (int orientation = 0; orientation < orientations; ++orientation) {
    for (int a = 0; a < n * n; ++a) turned.push_back(turn(orientation, a, degree + 1));
  }
}

std::vector<double> Basis::at(double x) const {
  std::vector<double> values(n, 1.0);
  for (Index j = 0; j < n; ++j) {
    for (Index other = 0; other < n; ++other) {
      if (other != j) values[j] *= (x - points[other]) / (points[j] - points[other]);
    }
  }
  return values;
}

std::vector<double> Basis::at(const Point& x) const {
  const std::array factors{at(x[0]), at(x[1]), at(x[2])};
  std::vector<double> values;
  for_each_point(box_of({n, n, n}), [&](const Index3& index) {
    values.push_back(factors[0][index[0]] * factors[1][index[1]] * factors[2][index[2]]);
  });
  return values;
}

std::vector<double> Basis::along(int axis, const double* matrix,
                                 std::span<const double> values) const {
  const Index step = axis == 0 ? 1 : axis == 1 ? n : n * n;
  std::vector<double> result(values.size());
  apply_along(n, step, matrix, values, result.data());
  return result;
}

Point Basis::node(Index number) const {
  return {points[number % n], points[number / n % n], points[number / (n * n)]};
}

}  // namespace ridgepoint::dg
