// A constant state stays constant only if the discrete divergence of the normals is zero. So each
// is found as the discrete curl of a potential (Kopriva 2006): N . a = curl psi for psi = a x x
// / 2.
//
// A hanging face also needs the four small faces to add up to the coarse one. By Stokes' theorem
// they do if the potential's integral along each edge is exact, so that is put right first.
#include "miniapps/dg_octree/setup/geometry.hpp"

#include "common/base/text.hpp"
#include "miniapps/dg_octree/forest/vector.hpp"

namespace ridgepoint::dg {
namespace {

/// (velocity x X - |X|^2 rotation) / 2, less its value at the element's centre, which keeps
/// round-off in proportion. Neighbours' may differ by no more than such a constant, or their faces
/// would not match.
struct Potential {
  Point velocity;
  Point rotation;
  Point centre;

  /// At X = centre + x.
  Point operator()(const Point& x) const {
    return 0.5 * (cross(velocity, x) - inner(2 * centre + x, x) * rotation);
  }
};

std::vector<Potential> potentials(const Problem& problem, const Point& centre) {
  if (problem.config.equation != Equation::advection)
    return {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};
  return {{problem.config.flow.velocity, problem.config.flow.rotation, centre}};
}

std::vector<Point> tangents(const Basis& basis, int axis, std::span<const Point> positions) {
  std::vector<Point> result(positions.size());
  std::vector<double> values(positions.size());
  for (int c = 0; c < 3; ++c) {
    std::ranges::transform(positions, values.begin(), [&](const Point& x) { return x[c]; });
    values = basis.along(axis, basis.derivative.data(), values);
    for (std::size_t node = 0; node < values.size(); ++node) result[node][c] = values[node];
  }
  return result;
}

class CurvedElement {
 public:
  CurvedElement(const Problem& problem, const Octant& element)
      : problem_(problem),
        basis_(problem.basis),
        element_(element),
        centre_(problem.trees.position(element, {})),
        positions_(node_positions(problem, element)) {
    for (Point& position : positions_) position = position - centre_;
    for (int axis = 0; axis < 3; ++axis) tangents_[axis] = tangents(basis_, axis, positions_);
  }

  [[nodiscard]] Nodal jacobians() const {
    Nodal result;
    for (Index node = 0; node < basis_.nodes(); ++node) {
      result.values.push_back(
          determinant({tangents_[0][node], tangents_[1][node], tangents_[2][node]}));
      if (result.values.back() > 0) continue;
      throw problem_.config.mesh.where.error(
          "the element at {} is inside out; {}", format_point(centre_),
          problem_.trees.is_warped() ? "lower mesh.warp, or refine the mesh"
                                     : "check the middle nodes of its hexahedron");
    }
    return result;
  }

  [[nodiscard]] std::array<Nodal, 3> normals() const {
    const std::vector<Potential> all = potentials(problem_, centre_);
    const std::array parts{covariant(all, 0), covariant(all, 1), covariant(all, 2)};
    std::array<Nodal, 3> result;
    for (int axis = 0; axis < 3; ++axis) {
      const int next = (axis + 1) % 3;
      const int last = (axis + 2) % 3;
      result[axis] = {std::ssize(all), std::vector<double>(all.size() * basis_.nodes())};
      for (std::size_t c = 0; c < all.size(); ++c) {
        const auto plus = basis_.along(next, basis_.derivative.data(), parts[last][c]);
        const auto minus = basis_.along(last, basis_.derivative.data(), parts[next][c]);
        for (Index node = 0; node < basis_.nodes(); ++node)
          result[axis].values[node * all.size() + c] = plus[node] - minus[node];
      }
    }
    return result;
  }

 private:
  /// [potential][node]: its component along an axis.
  [[nodiscard]] std::vector<std::vector<double>> covariant(const std::vector<Potential>& all,
                                                           int axis) const {
    std::vector<std::vector<double>> parts(all.size(), std::vector<double>(basis_.nodes()));
    for (std::size_t c = 0; c < all.size(); ++c) {
      for (Index node = 0; node < basis_.nodes(); ++node)
        parts[c][node] = inner(all[c](positions_[node]), tangents_[axis][node]);
    }
    const Index n = basis_.n;
    const Index3 steps{1, n, n * n};
    for (Index edge = 0; edge < 4; ++edge) {
      const Index first =
          (n - 1) * (edge % 2 * steps[(axis + 1) % 3] + edge / 2 * steps[(axis + 2) % 3]);
      std::array<double, 3> missing =
          edge_integrals(all, axis, first, first + (n - 1) * steps[axis]);
      for (std::size_t c = 0; c < all.size(); ++c) {
        for (Index i = 0; i < n; ++i)
          missing[c] -= basis_.weights[i] * parts[c][first + i * steps[axis]];
        for (Index i = 0; i < n; ++i) parts[c][first + i * steps[axis]] += missing[c] / 2;
      }
    }
    return parts;
  }

  /// To round-off. A piece of a warped edge spans at most half the warp's period.
  [[nodiscard]] std::array<double, 3> edge_integrals(const std::vector<Potential>& all, int axis,
                                                     Index first, Index last) const {
    static const Basis for_lines(2);
    static const Basis for_parabolas(3);
    static const Basis for_short_arcs(7);
    static const Basis for_curves(20);
    const Trees& trees = problem_.trees;
    const Basis* const curved =
        element_.level > 2 && !trees.is_warped() ? &for_short_arcs : &for_curves;
    const Basis& rule = *std::array{curved, &for_lines, &for_parabolas}[trees.edge_degree()];
    const int pieces = trees.is_warped()
                           ? 1 + static_cast<int>(std::min(
                                     3 * length(positions_[last] - positions_[first]), 100.0))
                           : 1;
    std::array<double, 3> sums{};
    std::vector<Point> curve(rule.n);
    Point at = basis_.node(first);
    for (int piece = 0; piece < pieces; ++piece) {
      for (Index i = 0; i < rule.n; ++i) {
        at[axis] = (2 * piece + rule.points[i] + 1) / pieces - 1;
        curve[i] = trees.position(element_, at) - centre_;
      }
      const std::vector<Point> along = tangents(rule, 0, curve);
      for (std::size_t c = 0; c < all.size(); ++c) {
        for (Index i = 0; i < rule.n; ++i)
          sums[c] += rule.weights[i] * inner(all[c](curve[i]), along[i]);
      }
    }
    return sums;
  }

  const Problem& problem_;
  const Basis& basis_;
  Octant element_;
  Point centre_;
  std::vector<Point> positions_;
  std::array<std::vector<Point>, 3> tangents_;
};

}  // namespace

void Nodal::shrink() {
  if (std::equal(values.begin() + width, values.end(), values.begin())) values.resize(width);
}

std::vector<Point> node_positions(const Problem& problem, const Octant& element, double inside) {
  const std::vector<double>& points = problem.basis.points;
  std::vector<Point> positions;
  positions.reserve(problem.basis.nodes());
  for_each_point(box_of({problem.basis.n, problem.basis.n, problem.basis.n}),
                 [&](const Index3& index) {
                   const Point node{points[index[0]], points[index[1]], points[index[2]]};
                   positions.push_back(problem.trees.position(element, (1 - inside) * node));
                 });
  return positions;
}

double longest_edge(const Trees& trees, const Octant& box) {
  double longest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    Point end{};
    end[axis] = 1;
    longest = std::max(longest, length(trees.position(box, end) - trees.position(box, -1 * end)));
  }
  return longest;
}

Nodal jacobians(const Problem& problem, const Octant& element) {
  const auto edges = problem.trees.affine_edges(element);
  if (!edges) return CurvedElement(problem, element).jacobians();
  return {1, {determinant(*edges) * std::pow(element.width() / 2, 3)}};
}

Metrics metrics(const Problem& problem, const Octant& element) {
  const auto edges = problem.trees.affine_edges(element);
  if (!edges || problem.config.flow.rotates()) {
    const CurvedElement curved(problem, element);
    return {edges ? jacobians(problem, element) : curved.jacobians(), curved.normals()};
  }
  std::array<Nodal, 3> normals;
  for (int axis = 0; axis < 3; ++axis) {
    const Point normal = std::pow(element.width() / 2, 2) *
                         cross((*edges)[(axis + 1) % 3], (*edges)[(axis + 2) % 3]);
    for (const Potential& potential : potentials(problem, {}))
      normals[axis].values.push_back(inner(normal, potential.velocity));
    normals[axis].width = std::ssize(normals[axis].values);
  }
  return {jacobians(problem, element), std::move(normals)};
}

}  // namespace ridgepoint::dg
