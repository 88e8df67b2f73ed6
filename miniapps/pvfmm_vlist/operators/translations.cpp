#include "miniapps/pvfmm_vlist/operators/translations.hpp"

#include <cmath>

#include "miniapps/pvfmm_vlist/kernels/direct.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"

namespace ridgepoint::fmm {
namespace {

/// The values on the `outer` surface, by parity, of a unit density at one of the `sources`.
std::vector<double> folded_response(Quantity quantity, const Symmetry& symmetry,
                                    const std::vector<Point>& outer,
                                    const std::vector<Point>& sources, Index unknown) {
  const int components = density_components(quantity);
  Point unit{};
  unit[unknown % components] = 1;
  const Sources one{{&sources[unknown / components], 1}, unit.data()};
  std::vector<double> values(outer.size() * components);
  plain_sum(check_quantity(quantity), outer, {&one, 1}, values.data());
  std::vector<double> parts(8 * symmetry.orbits().size());
  symmetry.fold(values.data(), parts.data());
  return parts;
}

/// What turns an orbit's first value into its part of each parity: 0 where it has none.
std::array<double, 8> part_weights(const Symmetry::Orbit& orbit) {
  std::array<double, 8> weights{};
  for (int c = 0; c < 8; ++c)
    weights[c] = orbit.images[c] == orbit.images[0] ? orbit.weights[c] : 0;
  by_parity(weights);
  for (double& weight : weights) weight = weight == 0 ? 0 : 8 * orbit.weights[0];
  return weights;
}

/// Of each column of eight rows.
void rows_by_parity(double* rows, Index length) {
#pragma omp simd
  for (Index i = 0; i < length; ++i) {
    std::array<double, 8> eight{};
    RIDGEPOINT_UNROLL(8)
    for (int c = 0; c < 8; ++c) eight[c] = rows[c * length + i];
    by_parity(eight);
    RIDGEPOINT_UNROLL(8)
    for (int c = 0; c < 8; ++c) rows[c * length + i] = eight[c];
  }
}

/// The weakest modes fit the check points and swing between them. For Stokes they would spoil the
/// result a thousandfold at some orders. The exponents are those that gave the least error.
double singular_value_cut(Quantity quantity, int order) {
  return std::max(std::pow(10.0, quantity == Quantity::velocity ? -order : -order - 3), 1e-16);
}

}  // namespace

Translations::Translations(Quantity quantity, int order, const Point& shape)
    : symmetry_(order, density_components(quantity)) {
  const std::vector<Point> outer = surface(order, outer_surface, shape);
  const std::vector<Point> inner = surface(order, inner_surface, shape);
  const std::vector<Point> child = surface(order, inner_surface / 2, shape, {-0.25, -0.25, -0.25});
  const Index n = orbits();

  to_parent_.fill(Matrix(n, std::ssize(child) * density_components(quantity)));
  for (Index column = 0; column < size(); ++column) {
    const auto parts = folded_response(quantity, symmetry_, outer, child, column);
    for (int p = 0; p < 8; ++p) std::copy_n(&parts[p * n], n, &to_parent_[p](0, column));
  }

  std::array<Matrix, 8> blocks;
  blocks.fill(Matrix(n, n));
  for (Index column = 0; column < n; ++column) {
    const Symmetry::Orbit& orbit = symmetry_.orbits()[column];
    const auto parts = folded_response(quantity, symmetry_, outer, inner, orbit.images[0]);
    const std::array weights = part_weights(orbit);
    for (Index i = 0; i < 8 * n; ++i) blocks[i / n](i % n, column) = weights[i / n] * parts[i];
  }
  std::array<SingularValues, 8> factors;
  double largest = 0;
  for (int p = 0; p < 8; ++p) {
    factors[p] = singular_values(std::move(blocks[p]));
    largest = std::max(largest, factors[p].values[0]);
  }
  for (int p = 0; p < 8; ++p)
    inverse_[p] = pseudo_inverse(factors[p], singular_value_cut(quantity, order) * largest);
}

void Translations::solve(Direction direction, std::span<double> boxes,
                         std::vector<double>& scratch) const {
  const bool up = direction == Direction::up;
  const Index count = std::ssize(boxes) / size();
  const Index pitch = 8 * orbits();
  scratch.resize(std::max<std::size_t>(scratch.size(), count * (pitch + orbits())));
  double* const parts = scratch.data();
  double* const modes = parts + count * pitch;
  for (Index n = 0; n < count; ++n) symmetry_.fold(&boxes[n * size()], parts + n * pitch);
  for (int p = 0; p < 8; ++p) {
    const auto& [second, first] = inverse_[p];
    double* const part = parts + p * orbits();
    multiply(up ? first : second, Transposed(!up), {part, pitch}, count, {modes, orbits()});
    multiply(up ? second : first, Transposed(!up), {modes, orbits()}, count, {part, pitch});
  }
  std::ranges::fill(boxes, 0.0);
  for (Index n = 0; n < count; ++n) symmetry_.unfold(parts + n * pitch, &boxes[n * size()]);
}

/// Each child is a mirror image of child 0. So one part of the parent's check values comes from a
/// single product with the signed sum of the reflected children. `parts` is [parity][value].
void Translations::fold_children(const Family& family, double* parts) const {
  const Index n = size();
  for (int c = 0; c < 8; ++c) {
    const auto& [image, sign] = symmetry_.reflections()[c];
    const double* const child = family.children[c];
    for (Index i = 0; i < n; ++i)
      parts[c * n + i] = child != nullptr ? sign[i] * child[image[i]] : 0;
  }
  rows_by_parity(parts, n);
}

void Translations::unfold_children(double* parts, const Family& family) const {
  const Index n = size();
  rows_by_parity(parts, n);
  for (int c = 0; c < 8; ++c) {
    const auto& [image, sign] = symmetry_.reflections()[c];
    double* const child = family.children[c];
    constexpr double width = 0.5;  // of the box that gets the values
    for (Index i = 0; i < n && child != nullptr; ++i)
      child[i] += width * sign[i] * parts[c * n + image[i]];
  }
}

void Translations::translate(Direction direction, std::span<const Family> families,
                             std::vector<double>& scratch) const {
  const Index count = std::ssize(families);
  const Index small = 8 * orbits();  // the values of a parent's parts
  const Index large = 8 * size();    // and of its children's
  scratch.resize(std::max<std::size_t>(scratch.size(), count * (small + large)));
  double* const parents = scratch.data();
  double* const children = parents + count * small;
  if (direction == Direction::up) {
    for (Index n = 0; n < count; ++n) fold_children(families[n], children + n * large);
    for (int p = 0; p < 8; ++p) {
      multiply(to_parent_[p], Transposed::no, {children + p * size(), large}, count,
               {parents + p * orbits(), small});
    }
    for (Index n = 0; n < count; ++n) symmetry_.unfold(parents + n * small, families[n].parent);
  } else {
    for (Index n = 0; n < count; ++n) symmetry_.fold(families[n].parent, parents + n * small);
    for (int p = 0; p < 8; ++p) {
      multiply(to_parent_[p], Transposed::yes, {parents + p * orbits(), small}, count,
               {children + p * size(), large});
    }
    for (Index n = 0; n < count; ++n) unfold_children(children + n * large, families[n]);
  }
}

double Translations::solve_flops() const {
  std::size_t entries = 0;
  for (const PseudoInverse& block : inverse_) entries += 2 * block.first.values.size();
  return 2 * static_cast<double>(entries);
}

double Translations::translate_flops() const { return 16 * static_cast<double>(orbits() * size()); }

PseudoInverse Translations::whole_inverse() const {
  PseudoInverse whole{Matrix(size(), size()), Matrix(size(), size())};
  Index mode = 0;
  for (int p = 0; p < 8; ++p) {
    for (Index k = 0; k < inverse_[p].first.rows && mode < size(); ++k, ++mode) {
      std::vector<double> parts(8 * orbits());
      std::copy_n(&inverse_[p].second(0, k), orbits(), &parts[p * orbits()]);
      symmetry_.unfold(parts.data(), &whole.second(0, mode));
      for (Index i = 0; i < orbits(); ++i) parts[p * orbits() + i] = inverse_[p].first(k, i);
      std::vector<double> row(size());
      symmetry_.unfold(parts.data(), row.data());
      for (Index i = 0; i < size(); ++i) whole.first(mode, i) = row[i];
    }
  }
  return whole;
}

Matrix Translations::whole_to_parent() const {
  Matrix whole(size(), size());
  std::vector<double> parts(8 * orbits());
  for (Index column = 0; column < size(); ++column) {
    for (int p = 0; p < 8; ++p)
      std::copy_n(&to_parent_[p](0, column), orbits(), &parts[p * orbits()]);
    symmetry_.unfold(parts.data(), &whole(0, column));
  }
  return whole;
}

}  // namespace ridgepoint::fmm
