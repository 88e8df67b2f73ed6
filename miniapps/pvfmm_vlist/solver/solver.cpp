#include "miniapps/pvfmm_vlist/solver/solver.hpp"

namespace ridgepoint::fmm {

Solver::Solver(Comm comm, const Points& points, const Method& method, const Variant& variant)
    : comm_(std::move(comm)), method_(method), variant_(variant) {
  move(points);
}

void Solver::move(const Points& points) {
  const Region region("setup");
  points_ = points;
  fmm_.reset();  // first, so that there are never two trees
  fmm_ = std::make_unique<Fmm>(comm_, points_, method_, variant_, std::move(operators_));
  operators_ = fmm_->operators();
  setup_seconds_ = comm_.max(region.elapsed());
}

ByOutput Solver::meet_accuracy(const ExactSample& exact, const std::vector<double>& fields,
                               const EvaluateAgain& evaluate_again) {
  while (true) {
    const ByOutput error = exact.error(fields);
    const std::optional<Method> next = method_.refined(error.larger());
    // If the root is a leaf, everything has been summed directly.
    const Octree& tree = fmm_->domain().tree;
    const bool is_direct =
        comm_.any(tree.size() == 1 && tree[0].octant == Octant() && tree[0].is_leaf);
    if (!next || (is_direct && !method_.precision_is_chosen)) return error;
    const int order = std::exchange(method_, *next).order;
    operators_.reset();
    move(points_);
    evaluate_again(order, error.larger());
  }
}

}  // namespace ridgepoint::fmm
