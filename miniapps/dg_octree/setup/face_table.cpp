#include "miniapps/dg_octree/setup/face_table.hpp"

#include "miniapps/dg_octree/kernels/operator.hpp"

namespace ridgepoint::dg {
namespace {

/// What lies beyond a boundary. A wall stops the flux of sound, but the velocity of a solid.
Admittance beyond(Equation equation, Boundary boundary, const Admittance& own) {
  if (boundary == Boundary::absorbing || boundary == Boundary::exact) return own;
  const bool stops_flux = (boundary == Boundary::reflecting) == (equation == Equation::acoustic);
  return stops_flux ? Admittance{} : Admittance{INFINITY, INFINITY};
}

}  // namespace

FaceTable::FaceTable(const Problem& problem, const Mesh& mesh)
    : problem_(problem),
      mesh_(mesh),
      size_(problem.basis.n * problem.basis.n),
      width_(problem.sizes.normal + (problem.config.equation == Equation::elastic ? 2 : 1)),
      values_(mesh.all_faces * size_ * width_) {}

void FaceTable::set(Index element, const std::array<Nodal, 3>& normals,
                    std::span<const Material> materials) {
  const int components = problem_.sizes.normal;
  double* next = &values_[element * faces * size_ * width_];
  for (int face = 0; face < faces; ++face) {
    for (const int node : std::span(problem_.basis.face_nodes).subspan(face * size_, size_)) {
      for (int c = 0; c < components; ++c)
        *next++ = (face % 2 == 0 ? -1 : 1) * normals[face / 2].at(node)[c];
      const Admittance own =
          admittance(problem_.config.equation, materials[materials.size() == 1 ? 0 : node]);
      next = std::copy_n(own.begin(), width_ - components, next);
    }
  }
}

void FaceTable::fill_ghosts(const Route& route) {
  route.copy_on_host(rows_of(values_, size_ * width_));
}

Admittance FaceTable::admittance_at(Index face, Index a) const {
  return {normal(face, a)[problem_.sizes.normal], normal(face, a)[width_ - 1]};
}

/// It stands for a coarse face on its mortar. Interpolated values could be negative.
Admittance FaceTable::mean_admittance(Index face) const {
  const Admittance first = admittance_at(face, 0);
  Admittance mean = first;
  for (Index a = 0; a < size_; ++a) {
    for (int way = 0; way < 2; ++way)
      mean[way] += (admittance_at(face, a)[way] - first[way]) / static_cast<double>(size_);
  }
  return mean;
}

Nodal FaceTable::couplings(Index face, Boundary boundary) const {
  using Kind = Across::Kind;
  const Across& across = mesh_.across[face];
  const Equation equation = problem_.config.equation;
  Nodal result{problem_.sizes.couplings};
  if (across.kind == Kind::finer) return {result.width, std::vector<double>(result.width)};
  result.values.reserve(size_ * result.width);
  const Admittance coarse = across.kind == Kind::coarser
                                ? mean_admittance(mesh_.mortars[across.number].coarse)
                                : Admittance{};
  for (Index a = 0; a < size_; ++a) {
    const Admittance own = admittance_at(face, a);
    const Admittance other =
        across.kind == Kind::same
            ? admittance_at(across.number, problem_.basis.turned[across.orientation * size_ + a])
        : across.kind == Kind::coarser ? coarse
                                       : beyond(equation, boundary, own);
    couple(equation, normal(face, a), own, other, result.values);
  }
  result.shrink();
  return result;
}

MortarCoefficients FaceTable::coefficients(const Mortar& mortar) const {
  const Sizes& sizes = problem_.sizes;
  MortarCoefficients result{.coarse_normals = {sizes.normal}};
  for (Index a = 0; a < size_; ++a)
    std::copy_n(normal(mortar.coarse, a), sizes.normal,
                std::back_inserter(result.coarse_normals.values));
  result.coarse_normals.shrink();
  const Admittance own = mean_admittance(mortar.coarse);
  for (int part = 0; part < 4; ++part) {
    Nodal& normals = result.normals[part] = {sizes.normal};
    Nodal& couplings = result.couplings[part] = {sizes.couplings};
    const Index face = mortar.parts[part];
    for (Index a = 0; a < size_ && face != no_face; ++a) {
      const Index theirs = problem_.basis.turned[mortar.orientation * size_ + a];
      for (int c = 0; c < sizes.normal; ++c) normals.values.push_back(-normal(face, theirs)[c]);
      couple(problem_.config.equation, &normals.values[a * sizes.normal], own,
             admittance_at(face, theirs), couplings.values);
    }
    for (Nodal* values : {&normals, &couplings}) {
      if (face == no_face) values->values.resize(values->width);
      values->shrink();
    }
  }
  result.defects = defects(result);
  return result;
}

Nodal FaceTable::defects(const MortarCoefficients& mortar) const {
  const Basis& basis = problem_.basis;
  const Index width = problem_.sizes.normal;
  const auto like_the_first = [&](const Nodal& part) {
    return part.is_uniform() && part.values == mortar.normals[0].values;
  };
  const bool flat =
      mortar.coarse_normals.is_uniform() && std::ranges::all_of(mortar.normals, like_the_first);
  Nodal result{width, std::vector<double>(width * (flat ? 1 : size_))};
  for (Index c = 0; c < width && !flat; ++c) {
    for (Index part = 0; part < 4; ++part) {
      std::vector<double> values(size_);
      for (Index a = 0; a < size_; ++a) values[a] = mortar.normals[part].at(a)[c];
      values = basis.along(0, &basis.from_halves[part % 2 * size_], values);
      values = basis.along(1, &basis.from_halves[part / 2 * size_], values);
      for (Index a = 0; a < size_; ++a)
        result.values[a * width + c] += values[a] - mortar.coarse_normals.at(a)[c] / 4;
    }
  }
  return result;
}

}  // namespace ridgepoint::dg
