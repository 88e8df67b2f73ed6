#include <cmath>

#include "miniapps/pvfmm_vlist/library/checked_plan.hpp"
#include "miniapps/pvfmm_vlist/library/include/ridgepoint/fmm.h"

struct ridgepoint_fmm_plan : ridgepoint::fmm::CheckedPlan {
  using CheckedPlan::CheckedPlan;
};

namespace ridgepoint::fmm {
namespace {

static_assert(static_cast<int>(Status::failure) == RIDGEPOINT_FMM_FAILURE &&
              static_cast<int>(Status::bad_input) == RIDGEPOINT_FMM_BAD_INPUT &&
              static_cast<int>(Status::check_failed) == RIDGEPOINT_FMM_INACCURATE);

thread_local std::string last_message;

template <class Task>
int status_of(const void* plan, Task task) {
  try {
    if (plan == nullptr) throw bad_input("the plan is a null pointer");
    task();
    return RIDGEPOINT_FMM_OK;
  } catch (...) {
    const Error error = current_error();
    last_message = error.what();
    return static_cast<int>(error.status());
  }
}

/// A count that is far out of range stays so, and does not overflow.
Input points_of(Index count, const double* points) {
  return {points, 3 * std::clamp<Index>(count, -1, Index{1} << 40U)};
}

std::optional<Input> targets_of(Index count, const double* targets) {
  return count == RIDGEPOINT_FMM_AT_SOURCES ? std::nullopt
                                            : std::optional(points_of(count, targets));
}

Options options_of(const ridgepoint_fmm_options& given) {
  const Point period = std::to_array(given.periodic);
  return {.kernel = static_cast<Kernel>(given.kernel),
          .gradient = given.gradient != 0,
          .accuracy = given.accuracy,
          .viscosity = given.viscosity,
          .periodic = period == Point{} ? std::nullopt : std::optional(period),
          .verify = given.verify != 0};
}

}  // namespace

extern "C" {

ridgepoint_fmm_options ridgepoint_fmm_defaults() {
  const Options usual;
  return {
      RIDGEPOINT_FMM_LAPLACE, usual.gradient, usual.accuracy, usual.viscosity, {}, usual.verify};
}

int ridgepoint_fmm_create(MPI_Comm comm, const ridgepoint_fmm_options* options,
                          int64_t source_count, const double* sources, int64_t target_count,
                          const double* targets, ridgepoint_fmm_plan** plan) {
  return status_of(static_cast<const void*>(plan), [&] {
    *plan = nullptr;
    *plan = new ridgepoint_fmm_plan(comm, options != nullptr ? options_of(*options) : Options{},
                                    points_of(source_count, sources),
                                    targets_of(target_count, targets));
  });
}

int ridgepoint_fmm_evaluate(ridgepoint_fmm_plan* plan, const double* densities, double* field,
                            double* gradient) {
  return status_of(plan, [&] {
    const Index components = plan->options().kernel == Kernel::stokes ? 3 : 1;
    plan->evaluate({densities, components * plan->sources()}, field, gradient);
  });
}

int ridgepoint_fmm_move(ridgepoint_fmm_plan* plan, int64_t source_count, const double* sources,
                        int64_t target_count, const double* targets) {
  return status_of(plan, [&] {
    plan->move(points_of(source_count, sources), targets_of(target_count, targets));
  });
}

ridgepoint_fmm_report ridgepoint_fmm_get_report(const ridgepoint_fmm_plan* plan) {
  const auto [order, error, net] = plan != nullptr ? plan->report() : Report{.error = NAN};
  return {order, error, {net[0], net[1], net[2]}};
}

void ridgepoint_fmm_destroy(ridgepoint_fmm_plan* plan) { delete plan; }

const char* ridgepoint_fmm_message() { return last_message.c_str(); }

}  // extern "C"
}  // namespace ridgepoint::fmm
