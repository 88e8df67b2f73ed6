#include "miniapps/pvfmm_vlist/solver/fmm.hpp"

#include <cmath>
#include <ranges>

#include "common/parallel/loops.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"

namespace ridgepoint::fmm {
namespace {

std::unique_ptr<Passes> make_passes(const Domain& domain, const State& state, const Method& method,
                                    Operators& operators, const Variant& variant) {
  const Region region("operators");
  if (variant.on_device) return device_passes(domain, state, method, operators.translations());
  return host_passes(domain, state, method, operators.translations(), variant);
}

void scale(const DeviceView<double>& values, double factor) {
  parallel_range("scale", std::ssize(values), KOKKOS_LAMBDA(Index n) { values(n) *= factor; });
}

}  // namespace

State::State(const Domain& domain, Quantity quantity, int order)
    : expansion_size(surface_points(order) * density_components(quantity)),
      densities(zeroed_view<double>("densities",
                                    std::ssize(domain.sources) * density_components(quantity))),
      fields(
          zeroed_view<double>("fields", std::ssize(domain.targets) * field_components(quantity))),
      multipoles(zeroed_view<double>("multipoles", domain.tree.size() * expansion_size)),
      locals(zeroed_view<double>("locals", domain.tree.size() * expansion_size)),
      constants(zeroed_view<double>("constants",
                                    Index{domain.tree.size()} * density_components(quantity))) {}

void State::to_host() const {
  for (const auto* array : {&densities, &fields, &multipoles, &locals, &constants})
    array->to_host();
}

void State::to_device() const {
  for (const auto* array : {&densities, &fields, &multipoles, &locals, &constants})
    array->to_device();
}

Fmm::Fmm(const Comm& comm, const Points& points, const Method& method, const Variant& variant,
         std::shared_ptr<Operators> operators)
    : method_(method),
      on_device_(variant.on_device),
      domain_(make_domain(comm, points, method)),
      state_(domain_, method.quantity, method.order),
      operators_(operators && operators->suit(method.quantity, method.order, domain_.cube)
                     ? std::move(operators)
                     : std::make_shared<Operators>(method.quantity, method.order, domain_.cube)),
      into_tree_(domain_.into_tree, density_components(method.quantity)),
      out_of_tree_(domain_.out_of_tree, field_components(method.quantity)),
      ghost_leaves_(domain_.ghost_leaves,
                    [&](Index id) {
                      return domain_.sources_of_leaf(id, density_components(method.quantity));
                    }),
      ghost_multipoles_(domain_.ghost_multipoles, state_.expansion_size) {
  const SerialBlas serial;
  comm.together([&] {
    passes_ = make_passes(domain_, state_, method, *operators_, variant);
    vlist_ = make_vlist(domain_.tree, domain_.lists, *operators_, variant, method.vlist);
  });
  if (method.period) far_images_.emplace(domain_, state_, *operators_);
  if (method.period && method.quantity != Quantity::velocity)
    background_.emplace(domain_.cube, points);
  for (const SharedStage& stage : domain_.shared_stages) {
    stages_.push_back({{stage.children, state_.expansion_size},
                       {stage.parents, state_.expansion_size},
                       {stage.parents, density_components(method.quantity)}});
  }
}

std::vector<double> Fmm::evaluate(std::span<const double> densities) {
  const SerialBlas serial;
  const int density_exponent = take_densities(densities);
  ghost_leaves_.start(state_.densities.device.data());
  upward_pass();
  ghost_multipoles_.start(state_.multipoles.device.data());
  ghost_leaves_.finish(state_.densities.device.data());
  near_field();
  ghost_multipoles_.finish(state_.multipoles.device.data());
  {
    const Region region("v_list");
    apply_vlist();
    vlist_seconds_ += region.elapsed();
  }
  if (far_images_) far_images_->add();
  downward_pass();
  run([&] { passes_->to_targets(); });
  return give_fields(densities, density_exponent);
}

void Fmm::evaluate_vlist() {
  clear(state_.locals.device);
  const Region region("v_list");
  ghost_multipoles_.copy(state_.multipoles.device.data(), state_.multipoles.device.data());
  apply_vlist();
  vlist_seconds_ += region.elapsed();
}

/// The state lives on the device. So that `reference` can check a GPU's results on the host, each
/// of its passes gets a copy. On a CPU that costs nothing.
void Fmm::run(const std::function<void()>& pass) const {
  if (!on_device_) state_.to_host();
  pass();
  if (!on_device_) state_.to_device();
}

/// Returns the power of two that they were divided by, to fit a single-precision V-list.
int Fmm::take_densities(std::span<const double> densities) {
  const Region region("scatter");
  double largest = 0;
  for (const double value : densities) largest = std::max(largest, std::abs(value));
  largest = domain_.comm.max(largest);
  const int exponent = largest > 0 ? std::max(std::ilogb(largest), -1000) : 0;

  into_tree_.copy(on_device("densities", densities).data(), state_.densities.device.data());
  scale(state_.densities.device, std::ldexp(1.0, -exponent));
  clear(state_.fields.device);
  clear(state_.locals.device);
  return exponent;
}

void Fmm::upward_pass() {
  double* const multipoles = state_.multipoles.device.data();
  for (const Stage& stage : std::views::reverse(domain_.private_stages)) {
    run([&] { passes_->upward(stage); });
    ghost_leaves_.progress();
  }
  for (Index n = std::ssize(stages_) - 1; n >= 0; --n) {
    stages_[n].multipoles.copy(multipoles, multipoles);
    run([&] { passes_->upward(domain_.shared_stages[n]); });
  }
}

/// In slices, between which MPI can move the multipoles along.
void Fmm::near_field() {
  const Index leaves = std::ssize(domain_.tree.leaves());
  const Index slices = domain_.comm.size() > 1 ? 4 : 1;
  const Index slice = std::max<Index>(divide_up(leaves, slices), 64 * thread_count());
  for (Index first = 0; first < leaves; first += slice) {
    run([&] { passes_->u_list(first, std::min(slice, leaves - first)); });
    ghost_multipoles_.progress();
  }
  run([&] { passes_->x_list(); });
}

void Fmm::apply_vlist() {
  const auto values = [&](const Mirrored<double>& array) {
    return on_device_ ? span_of(array.device) : span_of(array.host);
  };
  run([&] { vlist_(values(state_.multipoles), values(state_.locals)); });
}

void Fmm::downward_pass() {
  double* const locals = state_.locals.device.data();
  double* const constants = state_.constants.device.data();
  for (Index n = 0; n < std::ssize(stages_); ++n) {
    run([&] { passes_->downward(domain_.shared_stages[n]); });
    stages_[n].locals.start(locals);
    stages_[n].constants.start(constants);
    stages_[n].locals.finish(locals);
    stages_[n].constants.finish(constants);
  }
  for (const Stage& stage : domain_.private_stages) run([&] { passes_->downward(stage); });
}

std::vector<double> Fmm::give_fields(std::span<const double> densities, int density_exponent) {
  const Region region("gather");
  const int components = field_components(method_.quantity);
  const auto gathered = device_view<double>("gathered", domain_.targets_brought * components);
  out_of_tree_.copy(state_.fields.device.data(), gathered.data());
  std::vector<double> fields = copy_to_vector(gathered);
  if (background_) {
    background_->add(domain_.comm, method_.quantity, densities, std::ldexp(1.0, -density_exponent),
                     fields);
  }
  for (int c = 0; c < components; ++c) {
    const int lengths = length_power(method_.quantity, c);
    const double factor =
        std::ldexp(method_.prefactor(), density_exponent - lengths * domain_.cube.unit_exponent());
    for (std::size_t n = c; n < fields.size(); n += components) fields[n] *= factor;
  }
  return fields;
}

}  // namespace ridgepoint::fmm
