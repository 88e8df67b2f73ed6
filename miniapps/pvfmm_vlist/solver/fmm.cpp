#include "miniapps/pvfmm_vlist/solver/fmm.hpp"

#include <cmath>
#include <ranges>

#include "common/parallel/threads.hpp"

namespace ridgepoint::fmm {
namespace {

Passes make_passes(const Domain& domain, const State& state, const Method& method,
                   const Variant& variant) {
  const Region region("operators");
  return {domain, state, method.quantity, method.order, variant};
}

}  // namespace

Fmm::Fmm(const Comm& comm, const Points& points, const Method& method, const Variant& variant)
    : method_(method),
      domain_(make_domain(comm, points, method.leaf_size(), Costs(method.quantity, method.order))),
      state_(domain_, method.quantity, method.order),
      passes_(make_passes(domain_, state_, method, variant)),
      vlist_(comm.together([&] {
        return make_vlist(domain_.tree, domain_.lists, method.quantity, method.order, variant,
                          method.vlist);
      })) {}

std::vector<double> Fmm::evaluate(std::span<const double> densities) {
  const auto of_leaf =
      domain_.sources_of_leaf(state_.densities.span(), density_components(method_.quantity));
  const auto multipoles = rows_of(state_.multipoles.span(), state_.expansion_size);

  const int density_exponent = take_densities(densities);
  domain_.ghost_leaves.start(of_leaf, of_leaf);
  upward_pass();
  domain_.ghost_multipoles.start(multipoles, multipoles);
  domain_.ghost_leaves.finish(of_leaf);
  near_field();
  domain_.ghost_multipoles.finish(multipoles);
  run_vlist();
  downward_pass();
  passes_.to_targets();
  return give_fields(density_exponent);
}

void Fmm::evaluate_vlist() {
  const auto multipoles = rows_of(state_.multipoles.span(), state_.expansion_size);
  state_.locals.clear();
  const Region region("v_list");
  domain_.ghost_multipoles.copy(multipoles, multipoles);
  vlist_(state_.multipoles.span(), state_.locals.span());
  vlist_seconds_ += region.elapsed();
}

/// Returns the power of two that they were divided by, to fit a single-precision V-list.
int Fmm::take_densities(std::span<const double> densities) {
  const Region region("scatter");
  double largest = 0;
  for (const double value : densities) largest = std::max(largest, std::abs(value));
  largest = domain_.comm.max(largest);
  const int exponent = largest > 0 ? std::max(std::ilogb(largest), -1000) : 0;

  const int components = density_components(method_.quantity);
  domain_.into_tree.copy(rows_of(densities, components),
                         rows_of(state_.densities.span(), components));
  const double scale = std::ldexp(1.0, -exponent);
  for (double& value : state_.densities.span()) value *= scale;
  state_.fields.clear();
  state_.locals.clear();
  return exponent;
}

void Fmm::upward_pass() {
  const auto multipoles = rows_of(state_.multipoles.span(), state_.expansion_size);
  for (const Stage& stage : std::views::reverse(domain_.private_stages)) {
    passes_.upward(stage);
    domain_.ghost_leaves.progress();
  }
  for (SharedStage& stage : std::views::reverse(domain_.shared_stages)) {
    stage.children.copy(multipoles, multipoles);
    passes_.upward(stage);
  }
}

/// In slices, between which MPI can move the multipoles along.
void Fmm::near_field() {
  const std::span leaves(domain_.tree.leaves());
  const Index slices = domain_.comm.size() > 1 ? 4 : 1;
  const Index slice = std::max<Index>(divide_up(std::ssize(leaves), slices), 64 * thread_count());
  for (Index first = 0; first < std::ssize(leaves); first += slice) {
    passes_.u_list(leaves.subspan(first, std::min(slice, std::ssize(leaves) - first)));
    domain_.ghost_multipoles.progress();
  }
  passes_.x_list();
}

void Fmm::run_vlist() {
  const Region region("v_list");
  vlist_(state_.multipoles.span(), state_.locals.span());
  vlist_seconds_ += region.elapsed();
}

void Fmm::downward_pass() {
  const auto locals = rows_of(state_.locals.span(), state_.expansion_size);
  const auto constants = rows_of(state_.constants.span(), density_components(method_.quantity));
  for (SharedStage& stage : domain_.shared_stages) {
    passes_.downward(stage);
    stage.parents.copy(locals, locals);
    stage.parents.copy(constants, constants);
  }
  for (const Stage& stage : domain_.private_stages) passes_.downward(stage);
}

std::vector<double> Fmm::give_fields(int density_exponent) {
  const Region region("gather");
  const int components = field_components(method_.quantity);
  std::vector<double> fields(domain_.targets_brought * components);
  domain_.out_of_tree.copy(rows_of(state_.fields.span(), components), rows_of(fields, components));
  for (int c = 0; c < components; ++c) {
    const int lengths = length_power(method_.quantity, c);
    const double factor =
        std::ldexp(method_.prefactor(), density_exponent - lengths * domain_.cube.unit_exponent());
    for (std::size_t n = c; n < fields.size(); n += components) fields[n] *= factor;
  }
  return fields;
}

}  // namespace ridgepoint::fmm
