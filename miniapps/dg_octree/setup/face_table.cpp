#include "miniapps/dg_octree/setup/face_table.hpp"

#include "miniapps/dg_octree/forest/vector.hpp"
#include "miniapps/dg_octree/kernels/operator.hpp"

namespace ridgepoint::dg {
namespace {

Admittance admittance(Equation equation, const Material& material) {
  if (equation == Equation::acoustic) return {1 / (material.density * material.speed), 0};
  return {material.density * material.speed, material.density * material.shear_speed};
}

double area_of(const double* normal) { return length({normal[0], normal[1], normal[2]}); }

/// Appends the couplings of a face node to `couplings`.
void couple(Equation equation, const double* outward_normal, const Admittance& own,
            const Admittance& other, std::vector<double>& couplings) {
  if (equation == Equation::advection) return couplings.push_back(std::min(*outward_normal, 0.0));
  const double area = area_of(outward_normal);
  const auto inverse_sum = [&](int way) { return 1 / (area * (own[way] + other[way])); };
  if (equation == Equation::acoustic) {
    couplings.insert(couplings.end(), {area * own[0], inverse_sum(0)});
  } else {
    couplings.insert(couplings.end(), {area * own[1], (own[0] - own[1]) / area, inverse_sum(1),
                                       (inverse_sum(0) - inverse_sum(1)) / (area * area)});
  }
}

/// Appends the unit normal over the admittance.
void append_conversion(const double* normal, double admittance, Nodal& vectors) {
  for (int c = 0; c < 3; ++c) vectors.values.push_back(normal[c] / (area_of(normal) * admittance));
}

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
      route_(mesh.ghost_route(problem.comm)),
      size_(problem.basis.n * problem.basis.n),
      width_(problem.sizes.normal + (problem.config.equation == Equation::elastic ? 2 : 1)),
      values_(mesh.all_faces() * size_ * width_) {
  std::vector<double> codes(mesh.all_faces());
  for (std::size_t face = 0; face < mesh.across.size(); ++face) {
    const Role& own = mesh.roles[face / faces];
    codes[face] = 2 * own.cluster + (own.is_fluid ? 1 : 0);
  }
  route_.copy_on_host(rows_of(codes, 1));
  for (const double code : codes)
    roles_.push_back({static_cast<std::uint8_t>(code / 2), std::fmod(code, 2) == 1});
}

void FaceTable::set(Index element, const std::array<Nodal, 3>& normals,
                    std::span<const Material> materials) {
  const int components = problem_.sizes.normal;
  double* next = &values_[element * faces * size_ * width_];
  const Equation own_equation = equation(element * faces);
  Admittance own = admittance(own_equation, materials[0]);
  for (int face = 0; face < faces; ++face) {
    const double sign = face % 2 == 0 ? -1 : 1;
    const double* const first = normals[face / 2].values.data();
    const Index pitch = normals[face / 2].is_uniform() ? 0 : components;
    for (const int node : std::span(problem_.basis.face_nodes).subspan(face * size_, size_)) {
      for (int c = 0; c < components; ++c) *next++ = sign * first[node * pitch + c];
      if (materials.size() > 1) own = admittance(own_equation, materials[node]);
      *next++ = own[0];
      if (width_ > components + 1) *next++ = own[1];
    }
  }
}

bool FaceTable::is_uniform(Index face) const {
  return std::equal(normal(face, 1), normal(face, size_ - 1) + width_, normal(face, 0));
}

void FaceTable::fill_ghosts() { route_.copy_on_host(rows_of(values_, size_ * width_)); }

Admittance FaceTable::admittance_at(Index face, Index a) const {
  return {normal(face, a)[problem_.sizes.normal], normal(face, a)[width_ - 1]};
}

/// It stands for a coarse face on its mortar. Interpolated values could be negative.
Admittance FaceTable::mean_admittance(Index face) const {
  const Admittance first = admittance_at(face, 0);
  Admittance mean = first;
  for (Index a = 0; a < size_; ++a) {
    const Admittance here = admittance_at(face, a);
    for (int way = 0; way < 2 && here != first; ++way)
      mean[way] += (here[way] - first[way]) / static_cast<double>(size_);
  }
  return mean;
}

/// A solid's "admittance" is its impedance, and a fluid has none across the normal.
Admittance FaceTable::seen_from(Index face, Index other, const Admittance& admittance) const {
  return equation(face) == equation(other) ? admittance : Admittance{1 / admittance[0], 0};
}

Nodal FaceTable::conversion(Index face) const {
  Nodal vectors{3};
  for (Index a = 0; a < size_; ++a)
    append_conversion(normal(face, a), admittance_at(face, a)[0], vectors);
  vectors.shrink();
  return vectors;
}

Nodal FaceTable::conversion(const Mortar& mortar, int part) const {
  const double own = mean_admittance(mortar.coarse)[0];
  Nodal vectors{3};
  for (Index a = 0; a < size_; ++a) {
    const Index theirs = problem_.basis.turned[mortar.orientation * size_ + a];
    append_conversion(normal(mortar.parts[part], theirs), -own, vectors);
  }
  vectors.shrink();
  return vectors;
}

Nodal FaceTable::couplings(Index face, Boundary boundary) const {
  using Kind = Across::Kind;
  const Across& across = mesh_.across[face];
  Nodal result{sizes_of(equation(face)).couplings};
  if (across.kind == Kind::finer) return {result.width, std::vector<double>(result.width)};
  result.values.reserve(size_ * result.width);
  if (equation(face) == Equation::advection) {  // which needs nothing of the other side
    for (Index a = 0; a < size_; ++a)
      couple(equation(face), normal(face, a), {}, {}, result.values);
    result.shrink();
    return result;
  }
  const Index other =
      across.kind == Kind::coarser ? mesh_.mortars[across.number].coarse : across.number;
  const Admittance coarse = across.kind == Kind::coarser ? mean_admittance(other) : Admittance{};
  const bool varies = !is_uniform(face) || (across.kind == Kind::same && !is_uniform(other));
  for (Index a = 0; a < (varies ? size_ : 1); ++a) {
    const Admittance own = admittance_at(face, a);
    const Index turned = problem_.basis.turned[across.orientation * size_ + a];
    const Admittance theirs =
        across.kind == Kind::boundary
            ? beyond(equation(face), boundary, own)
            : seen_from(face, other,
                        across.kind == Kind::same ? admittance_at(other, turned) : coarse);
    couple(equation(face), normal(face, a), own, theirs, result.values);
  }
  result.shrink();
  return result;
}

MortarCoefficients FaceTable::coefficients(const Mortar& mortar) const {
  const Sizes sizes = sizes_of(equation(mortar.coarse));
  MortarCoefficients result{.coarse_normals = {sizes.normal}};
  result.coarse_normals.values.reserve(size_ * sizes.normal);
  for (Index a = 0; a < size_; ++a)
    std::copy_n(normal(mortar.coarse, a), sizes.normal,
                std::back_inserter(result.coarse_normals.values));
  result.coarse_normals.shrink();
  const Admittance own = mean_admittance(mortar.coarse);
  for (int part = 0; part < 4; ++part) {
    Nodal& normals = result.normals[part] = {sizes.normal};
    Nodal& couplings = result.couplings[part] = {sizes.couplings};
    const Index face = mortar.parts[part];
    normals.values.reserve(size_ * sizes.normal);
    couplings.values.reserve(size_ * sizes.couplings);
    for (Index a = 0; a < size_ && face != no_face; ++a) {
      const Index theirs = problem_.basis.turned[mortar.orientation * size_ + a];
      for (int c = 0; c < sizes.normal; ++c) normals.values.push_back(-normal(face, theirs)[c]);
      couple(equation(mortar.coarse), &normals.values[a * sizes.normal], own,
             seen_from(mortar.coarse, face, admittance_at(face, theirs)), couplings.values);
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
