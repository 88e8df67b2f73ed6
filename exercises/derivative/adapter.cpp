// differentiate() as a variant of dg_octree, inside the tuned visit to a batch of elements.
#include "exercises/harness/adapter.hpp"

#include "exercises/derivative/task.hpp"
#include "miniapps/dg_octree/kernels/fused.hpp"
#include "miniapps/dg_octree/kernels/variant.hpp"

namespace ridgepoint::exercise {
namespace {

using Values = dg::Pencils<const double>;
using Slopes = dg::Pencils<double>;

/// Of the largest value. The entries of a row add up to less than 200 in size.
constexpr double tolerance = 2e-13;

static_assert(most_nodes == dg::highest_degree + 1);

/// Those of the stage that is running.
Matrix matrix;
dg::Derivative plain;

void run_pencils(const double* /*matrix*/, const Values& values, const Slopes& slopes, Index count,
                 dg::PrefetchStream prefetches) {
  for (Index pencil = 0; pencil < count; ++pencil) prefetches.turn();
  differentiate(matrix, {values.first, values.next_node, values.next_pencil},
                {slopes.first, slopes.next_node, slopes.next_pencil}, count);
}

/// Calls `visit(number)` in the order [pencil][node][lane].
template <class Number, class Visit>
void for_each_number(const dg::Pencils<Number>& pencils, Index count, Visit visit) {
  for_each_point(box_of({lanes, matrix.n, count}), [&](const Index3& at) {
    visit(pencils.first[at[0] + at[1] * pencils.next_node + at[2] * pencils.next_pencil]);
  });
}

void check_pencils(const double* /*matrix*/, const Values& values, const Slopes& slopes,
                   Index count, dg::PrefetchStream /*prefetches*/) {
  watch();
  double scale = std::numeric_limits<double>::min();
  for_each_number(values, count, [&](double value) { scale = std::max(scale, std::abs(value)); });
  std::vector<double> expected;
  std::vector<double> found;
  plain(values, slopes, count);
  for_each_number(slopes, count,
                  [&](double& slope) { expected.push_back(std::exchange(slope, unwritten)); });
  run_pencils(nullptr, values, slopes, count, {});
  for_each_number(slopes, count, [&](double slope) { found.push_back(slope); });
  const auto place = [&](Index n) {
    const auto [lane, i, pencil] = box_of({lanes, matrix.n, count}).point(n);
    return fmt::format("slopes.node(pencil {} of {}, i = {})[{}], with n = {}", pencil, count, i,
                       lane, matrix.n);
  };
  judge<double>({std::vector(found.size(), unwritten), found, expected, tolerance, place, scale});
}

template <bool checked>
void run_stage(const dg::Stage& stage) {
  matrix = {static_cast<int>(stage.op.n), stage.op.derivative, stage.op.folded};
  plain = dg::choose_derivative(stage.op, dg::Form::plain);
  dg::visit_batches(stage, {checked ? check_pencils : run_pencils, nullptr});
}

template <bool checked>
bool add_variant() {
  return dg::register_variant({.name = variant_name<checked>,
                               .description = variant_description<checked>,
                               .lanes = lanes,
                               .scratch = dg::find_variant(dg::tuned_variant).scratch,
                               .run = run_stage<checked>});
}

const std::array registered{add_variant<false>(), add_variant<true>()};

}  // namespace
}  // namespace ridgepoint::exercise
