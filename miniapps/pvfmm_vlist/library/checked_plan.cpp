#include "miniapps/pvfmm_vlist/library/checked_plan.hpp"

#include <cmath>
#include <mutex>

#include "common/parallel/runtime.hpp"
#include "miniapps/pvfmm_vlist/solver/memory.hpp"

namespace ridgepoint::fmm {
namespace {

constexpr Index error_samples = 500;

/// Kokkos, FFTW's planner and the timers all serve one thread at a time.
std::unique_lock<std::mutex> take_turn() {
  static std::mutex turn;
  std::unique_lock lock(turn);
  if (Kokkos::is_initialized()) lend_kokkos_to_this_thread();
  return lock;
}

Comm communicator_for(MPI_Comm handle) {
  if (handle == MPI_COMM_NULL) return Comm::alone();
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (started == 0 || ended != 0)
    throw bad_input("MPI is not running; call MPI_Init first, or give MPI_COMM_NULL");
  int joins_two_groups = 0;
  MPI_Comm_test_inter(handle, &joins_two_groups);
  if (joins_two_groups != 0) throw bad_input("a plan cannot be made on an intercommunicator");
  return Comm::duplicate(handle);
}

Method method_for(const Options& options) {
  const auto require_positive = [](const char* name, double value) {
    if (!(value > 0 && std::isfinite(value)))
      throw bad_input("{} must be a positive number, but is {}", name, value);
  };
  const bool stokes = options.kernel == Kernel::stokes;
  if (!stokes && options.kernel != Kernel::laplace)
    throw bad_input("the kernel must be laplace or stokes");
  if (stokes && options.gradient) throw bad_input("only the laplace kernel can compute a gradient");
  if (!stokes && options.viscosity != 1) throw bad_input("only the stokes kernel uses a viscosity");
  require_positive("the accuracy", options.accuracy);
  require_positive("the viscosity", options.viscosity);
  for (const double side : options.periodic.value_or(Point{1, 1, 1}))
    require_positive("each side of a periodic box", side);
  Method method{.quantity = stokes             ? Quantity::velocity
                            : options.gradient ? Quantity::potential_and_gradient
                                               : Quantity::potential,
                .viscosity = options.viscosity,
                .period = options.periodic};
  method.aim_at(options.accuracy, true);
  method.require_a_tiling();
  return method;
}

void require_same(const Comm& comm, const std::vector<double>& values, const char* message) {
  std::vector<double> of_root = values;
  comm.broadcast(of_root);
  if (comm.any(of_root != values)) throw bad_input("{}", message);
}

/// There have to be `width` numbers for each point.
std::span<const double> checked_numbers(const Comm& comm, Input input, const char* name,
                                        Index width) {
  const std::string whose =
      comm.size() == 1 ? name : fmt::format("{} of rank {}", name, comm.rank());
  if (input.count < 0 || input.count / width >= Index{1} << 32U)
    throw bad_input("the number of {} must be from 0 to 2^32 - 1", whose);
  if (input.count % width != 0)
    throw bad_input("the {} have {} numbers, but need {} each", whose, input.count, width);
  if (input.count > 0 && input.data == nullptr) throw bad_input("the {} are a null pointer", whose);
  for (Index n = 0; n < input.count; ++n) {
    if (std::isfinite(input.data[n])) continue;
    throw bad_input("the {} have {} at index {}; every value must be finite", whose, input.data[n],
                    n / width);
  }
  return {input.data, static_cast<std::size_t>(input.count)};
}

std::vector<Point> checked_points(const Comm& comm, Input input, const char* name) {
  const std::span<const double> numbers = checked_numbers(comm, input, name, 3);
  std::vector<Point> points(numbers.size() / 3);
  std::ranges::copy(numbers, coordinates(std::span(points)).begin());
  return points;
}

}  // namespace

CheckedPlan::CheckedPlan(MPI_Comm comm, const Options& options, Input sources,
                         std::optional<Input> targets)
    : options_(options), report_{.error = NAN} {
  {
    const auto turn = take_turn();
    comm_ = communicator_for(comm);
    method_ = comm_.together([&] { return method_for(options); });
    const Point period = options.periodic.value_or(Point{});
    require_same(comm_,
                 {static_cast<double>(method_.quantity), options.accuracy, options.viscosity,
                  period[0], period[1], period[2], options.verify ? 1.0 : 0.0},
                 "all ranks must give the same options");
    runtime_ = guest_runtime(comm_);
  }
  move(sources, targets);
}

CheckedPlan::~CheckedPlan() {
  const auto turn = take_turn();
  solver_.reset();
}

void CheckedPlan::move(Input sources, std::optional<Input> targets) {
  const auto turn = take_turn();
  std::vector<Point> new_sources;
  std::optional<std::vector<Point>> new_targets;
  comm_.together([&] {
    new_sources = checked_points(comm_, sources, "sources");
    if (targets) new_targets = checked_points(comm_, *targets, "targets");
  });
  require_same(comm_, {targets ? 1.0 : 0.0},
               "if one rank gives targets, all must, though they may give an empty list");
  const Index all_sources = comm_.sum(std::ssize(new_sources));
  if (all_sources == 0) throw bad_input("there are no sources");
  const Index all = all_sources + comm_.sum(targets ? targets->count / 3 : 0);
  if (!solver_ || all > 2 * comm_.sum(this->sources() + this->targets()))
    require_memory(comm_, bytes_a_rank(method_, all, comm_.size()), "this plan");

  sources_ = std::move(new_sources);
  targets_ = std::move(new_targets);
  Points points{sources_, std::nullopt};
  if (targets_) points.targets = *targets_;
  std::unique_ptr<Solver> solver = std::move(solver_);
  if (solver) {
    solver->move(points);
  } else {
    solver = std::make_unique<Solver>(comm_, points, method_, find_variant(tuned_name()));
  }
  solver_ = std::move(solver);
  report_.order = solver_->method().order;
}

/// The error is about proportional to the densities. So it is measured again only if the field has
/// become so weak, for the densities' size, that the accuracy is in doubt.
std::vector<double> CheckedPlan::accurate_fields(std::span<const double> densities) {
  std::vector<double> fields = solver_->fmm().evaluate(densities);
  const ByOutput sizes = norms(comm_, method_.quantity, fields);
  if (!std::isfinite(sizes.value + sizes.gradient))
    throw failure("the results are beyond the range of a double; use other units");
  const double strength = norm(comm_, densities);
  if (!options_.verify || strength == 0) return fields;
  if (unit_error_) {
    const ByOutput expected{relative(unit_error_->value * strength, sizes.value),
                            relative(unit_error_->gradient * strength, sizes.gradient)};
    if (expected.larger() * accuracy_margin <= options_.accuracy) return fields;
  }
  unit_error_.reset();
  const ExactSample exact(comm_, solver_->points(), method_, densities, error_samples, find_variant(tuned_name()).direct_sum);
  ByOutput error = exact.error(fields);
  std::unique_ptr<Solver> solver = std::move(solver_);
  while (solver->refine(error)) {
    fields = solver->fmm().evaluate(densities);
    error = exact.error(fields);
  }
  solver_ = std::move(solver);
  report_.order = solver_->method().order;
  report_.error = error.larger();
  if (!(report_.error <= options_.accuracy)) {
    solver_ = std::make_unique<Solver>(comm_, Points(solver_->points()), method_,
                                       find_variant(tuned_name()));
    throw Error(Status::check_failed,
                fmt::format("even the highest order has a relative error of {:.2g}, because the "
                            "sources nearly cancel at the targets; allow a larger error than "
                            "{:g}, or switch 'verify' off",
                            report_.error, options_.accuracy));
  }
  // A field that happened to be exact says nothing about the next.
  const ByOutput now = norms(comm_, method_.quantity, fields);
  const double least = solver_->method().usual_error() / 10;
  unit_error_ = {std::max(error.value, least) * now.value / strength,
                 std::max(error.gradient, least) * now.gradient / strength};
  return fields;
}

void CheckedPlan::evaluate(Input densities, double* field, double* gradient) {
  const auto turn = take_turn();
  const int components = density_components(method_.quantity);
  const std::span<const double> values = comm_.together([&] {
    if (!solver_) throw failure("this plan has failed earlier; move its points to set it up again");
    const char* const name = components == 1 ? "charges" : "forces";
    if (densities.count != sources() * components) {
      throw bad_input("{} sources need {} numbers for their {}, but {} were given", sources(),
                      sources() * components, name, densities.count);
    }
    if (targets() > 0 && (field == nullptr || (options_.gradient && gradient == nullptr)))
      throw bad_input("an array for the results is a null pointer");
    return checked_numbers(comm_, densities, name, components);
  });
  const std::vector<double> fields = accurate_fields(values);
  report_.net_density = net_density(comm_, values, components);
  const Index width = field_components(method_.quantity);
  for (Index n = 0; n < targets(); ++n) {
    for (Index c = 0; c < components; ++c) field[n * components + c] = fields[n * width + c];
    for (Index c = components; c < width; ++c) gradient[3 * n + c - 1] = fields[n * width + c];
  }
}

}  // namespace ridgepoint::fmm
