#include "miniapps/dg_octree/solver/adaptation.hpp"

#include "miniapps/dg_octree/setup/refinement_criterion.hpp"

namespace ridgepoint::dg {
namespace {

/// The widest range of q, p or a component of the velocity. For a smooth field, that is h |grad u|.
double indicator(const Lane& state, const Sizes& sizes) {
  double widest = 0;
  for (int c = 0; c < sizes.waves; ++c) {
    double least = INFINITY;
    double most = -INFINITY;
    for (Index n = c; n < state.count; n += sizes.unknowns) {
      least = std::min(least, state[n]);
      most = std::max(most, state[n]);
    }
    widest = std::max(widest, most - least);
  }
  return widest;
}

/// A box and its children, or the other way round: some old elements and the new ones in their
/// place.
class Family {
 public:
  Family(const Solver& solver, const ElementValues& state, const Medium& medium, Index first_old,
         std::span<const Octant> fresh, std::span<double> values)
      : solver_(solver),
        state_(state),
        problem_(solver.problem()),
        basis_(problem_.basis),
        first_old_(first_old),
        fresh_(fresh),
        values_(values) {
    for (const Octant& element : fresh)
      masses_.push_back(inverse_masses(problem_.config.equation, medium.in(element),
                                       jacobians(problem_, element)));
  }

  /// Interpolation, or its adjoint. Either keeps the integral on an affine element of one material;
  /// on others, a constant makes up for what the quadratures differ by.
  void carry(int c) const {
    const bool refines = fresh_.size() == 8;
    const int mass = c < problem_.sizes.waves ? 0 : 1;
    const Index unknowns = problem_.sizes.unknowns;
    const auto value = [&](Index element, Index node) -> double& {
      return values_[(element * basis_.nodes() + node) * unknowns + c];
    };
    double missing = 0;
    for (int child = 0; child < 8; ++child) {
      const Index old = first_old_ + (refines ? 0 : child);
      std::vector<double> field(basis_.nodes());
      for (Index node = 0; node < basis_.nodes(); ++node) {
        field[node] = state_[old][node * unknowns + c];
        if (child == 0 || !refines)
          missing += field[node] * basis_.weight(node) /
                     solver_.discretisation().op().inverse_masses(old, node)[mass];
      }
      const std::vector<double>& matrices = refines ? basis_.to_halves : basis_.from_halves;
      for (int axis = 0; axis < 3; ++axis)
        field = basis_.along(axis, &matrices[(child >> axis & 1) * basis_.n * basis_.n], field);
      for (Index node = 0; node < basis_.nodes(); ++node)
        value(refines ? child : 0, node) += field[node] / (refines ? 1 : 8);
    }
    double total = 0;
    for (Index element = 0; element < std::ssize(fresh_); ++element) {
      for (Index node = 0; node < basis_.nodes(); ++node) {
        const double weight = basis_.weight(node) / masses_[element].at(node)[mass];
        missing -= weight * value(element, node);
        total += weight;
      }
    }
    for (Index n = c; n < std::ssize(values_); n += unknowns) values_[n] += missing / total;
  }

 private:
  const Solver& solver_;
  ElementValues state_;
  const Problem& problem_;
  const Basis& basis_;
  Index first_old_;
  std::span<const Octant> fresh_;
  std::span<double> values_;
  std::vector<Nodal> masses_;
};

}  // namespace

bool adapt_forest(const Solver& solver, Forest& forest, bool may_coarsen) {
  const Region region("forest");
  const Problem& problem = solver.problem();
  const AdaptConfig& config = problem.config.adapt;
  const std::vector<Octant>& elements = solver.mesh().elements;
  const ElementValues state = solver.state_on_host();
  std::vector<int> moves(elements.size());  // of each element's level
  problem.comm.together([&] {
    for_each_with<RefinementCriterion>(
        problem, std::ssize(elements), [&](Index e, const RefinementCriterion& criterion) {
          const double range = indicator(state[e], problem.sizes);
          const Octant& box = elements[e];
          if (box.level < config.max_level &&
              (range > config.refine_above || criterion.misses_material(box))) {
            moves[e] = 1;
          } else if (range < config.coarsen_below && may_coarsen && box.level > 0) {
            // One veto is enough, so only the first of a family looks at the parent.
            const bool is_needed =
                box.child_number() == 0 &&
                (criterion.is_too_coarse(box.parent(), problem.config.mesh.level) ||
                 criterion.misses_material(box.parent()));
            moves[e] = is_needed ? 0 : -1;
          }
        });
  });
  const auto has_move = [&](int move) {
    return [&, move](const Octant& box) {
      const Index e = find_holder(elements, box);
      return e >= 0 && moves[e] == move;
    };
  };
  forest.coarsen(has_move(-1));
  forest.refine(has_move(1));
  forest.balance(problem.config.mesh.full_balance);
  return problem.comm.any(forest.elements() != elements);
}

std::vector<double> transfer(const Solver& solver, std::span<const Octant> elements) {
  const Region region("transfer");
  const Problem& problem = solver.problem();
  const std::vector<Octant>& old = solver.mesh().elements;
  std::vector<std::pair<Index, Index>> starts;  // of each family or unchanged element: old and new
  for (Index before = 0, after = 0; after < std::ssize(elements);) {
    starts.emplace_back(before, after);
    const int deeper = elements[after].level - old[before].level;
    before += deeper < 0 ? 8 : 1;
    after += deeper > 0 ? 8 : 1;
  }
  const Index size = problem.element_size();
  const ElementValues state = solver.state_on_host();
  std::vector<double> values(elements.size() * size);
  for_each_with<Medium>(problem, std::ssize(starts), [&](Index n, const Medium& medium) {
    const auto [before, after] = starts[n];
    double* next = &values[after * size];
    if (elements[after] == old[before]) {
      for (const double value : state[before]) *next++ = value;
      return;
    }
    const Index count = elements[after].level > old[before].level ? 8 : 1;
    const Family family(solver, state, medium, before, elements.subspan(after, count),
                        std::span(next, count * size));
    for (int c = 0; c < problem.sizes.unknowns; ++c) family.carry(c);
  });
  return values;
}

}  // namespace ridgepoint::dg
