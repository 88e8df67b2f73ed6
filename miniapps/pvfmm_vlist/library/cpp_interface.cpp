#include <stdexcept>

#include "miniapps/pvfmm_vlist/library/checked_plan.hpp"

namespace ridgepoint::fmm {
namespace {

Input input_of(Plan::Numbers numbers) { return {numbers.data(), std::ssize(numbers)}; }

/// A caller cannot catch the project's own type of error.
template <class Task>
void with_standard_errors(Task task) {
  try {
    task();
  } catch (...) {
    const Error error = current_error();
    if (error.status() == Status::bad_input) throw std::invalid_argument(error.what());
    if (error.status() == Status::check_failed) throw std::range_error(error.what());
    throw std::runtime_error(error.what());
  }
}

}  // namespace

Plan::Plan(MPI_Comm comm, Numbers sources, const Options& options) {
  with_standard_errors([&] {
    plan_ = std::make_unique<CheckedPlan>(comm, options, input_of(sources), std::nullopt);
  });
}

Plan::Plan(MPI_Comm comm, Numbers sources, Numbers targets, const Options& options) {
  with_standard_errors([&] {
    plan_ = std::make_unique<CheckedPlan>(comm, options, input_of(sources), input_of(targets));
  });
}

Plan::Plan(Plan&& other) noexcept = default;
Plan& Plan::operator=(Plan&& other) noexcept = default;
Plan::~Plan() = default;

Fields Plan::evaluate(Numbers densities) {
  Fields fields;
  with_standard_errors([&] {
    const bool stokes = plan_->options().kernel == Kernel::stokes;
    std::vector<double>& field = stokes ? fields.velocity : fields.potential;
    field.resize((stokes ? 3 : 1) * plan_->targets());
    fields.gradient.resize(plan_->options().gradient ? 3 * plan_->targets() : 0);
    plan_->evaluate(input_of(densities), field.data(), fields.gradient.data());
  });
  return fields;
}

void Plan::move(Numbers sources) {
  with_standard_errors([&] { plan_->move(input_of(sources), std::nullopt); });
}

void Plan::move(Numbers sources, Numbers targets) {
  with_standard_errors([&] { plan_->move(input_of(sources), input_of(targets)); });
}

Report Plan::report() const { return plan_->report(); }

}  // namespace ridgepoint::fmm
