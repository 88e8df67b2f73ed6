#include "miniapps/pvfmm_vlist/solver/solver.hpp"

namespace ridgepoint::fmm {

Solver::Solver(Comm comm, const Points& points, const Method& method, const Variant& variant)
    : comm_(std::move(comm)), method_(method), variant_(variant) {
  move(points);
}

void Solver::move(const Points& points) {
  points_ = points;
  fmm_.reset();  // first, so that there are never two trees
  fmm_ = std::make_unique<Fmm>(comm_, points_, method_, variant_, std::move(operators_));
  operators_ = fmm_->operators();
}

bool Solver::refine(const ByOutput& error) {
  const std::optional<Method> next = method_.refined(error.larger());
  const Octree& tree = fmm_->domain().tree;
  const bool is_direct = comm_.any(tree.size() > 0 && tree[0].octant == Octant() && tree[0].is_leaf);
  if (!next || is_direct) return false;
  method_ = *next;
  move(points_);
  return true;
}

}  // namespace ridgepoint::fmm
