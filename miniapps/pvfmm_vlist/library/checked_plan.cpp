#include "miniapps/pvfmm_vlist/library/checked_plan.hpp"

#include <cmath>
#include <mutex>

#include "common/parallel/device.hpp"
#include "common/parallel/runtime.hpp"
#include "miniapps/pvfmm_vlist/solver/memory.hpp"

namespace ridgepoint::fmm {
namespace {

constexpr Index error_samples = 500;
constexpr Index quick_samples = 32;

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
  try {
    start(comm);
    move(sources, targets);
  } catch (const Error&) {
    comm_ = Comm::alone();  // A communicator is not freed while the stack unwinds.
    throw;
  }
}

void CheckedPlan::start(MPI_Comm comm) {
  const auto turn = take_turn();
  comm_ = communicator_for(comm);
  method_ = comm_.together([&] { return method_for(options_); });
  const Point period = options_.periodic.value_or(Point{});
  require_same(comm_,
               {static_cast<double>(method_.quantity), options_.accuracy, options_.viscosity,
                period[0], period[1], period[2], options_.verify ? 1.0 : 0.0},
               "all ranks must give the same options");
  runtime_ = guest_runtime(comm_);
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
  const Index before = comm_.sum(std::ssize(sources_) + (targets_ ? std::ssize(*targets_) : 0));
  if (all > before)
    require_memory(comm_, bytes_per_rank(method_, all - before, comm_.size()), "this plan");
  if (all > 2 * before || 2 * all < before) gain_.reset();

  sources_ = std::move(new_sources);
  targets_ = std::move(new_targets);
  std::unique_ptr<Solver> solver = std::move(solver_);
  if (solver) solver->move(points());
  solver_ = solver ? std::move(solver) : make_solver();
  report_.order = method_.order;
}

Points CheckedPlan::points() const {
  Points all{sources_, std::nullopt};
  if (targets_) all.targets = *targets_;
  return all;
}

std::unique_ptr<Solver> CheckedPlan::make_solver() const {
  return std::make_unique<Solver>(comm_, points(), method_,
                                  find_variant(tuned_or_portable(tuned_variant)));
}

ExactSample CheckedPlan::exact_sample(std::span<const double> densities, Index samples) const {
  return {comm_,     points(), method_,
          densities, samples,  find_variant(tuned_or_portable(tuned_variant)).direct_sum};
}

/// Ewald's sum takes most of an evaluation's time even at a few targets. So it is left out for a
/// while, as long as the fields look as they did.
bool CheckedPlan::look_is_due(const ByOutput& gain) const {
  const auto differ = [](double a, double b) { return a > 1.5 * b || b > 1.5 * a; };
  return !method_.period || !gain_ || unmeasured_ >= 7 || differ(gain.value, gain_->value) ||
         differ(gain.gradient, gain_->gradient);
}

/// If that fails, the plan goes back to the method that it had.
void CheckedPlan::meet_accuracy(std::span<const double> densities, std::vector<double>& fields) {
  const ExactSample exact = exact_sample(densities, error_samples);
  std::unique_ptr<Solver> solver = std::move(solver_);
  const auto again = [&](int /*order*/, double /*error*/) {
    fields = solver->fmm().evaluate(densities);
  };
  const double error = solver->meet_accuracy(exact, fields, again).larger();
  if (!(error <= options_.accuracy)) {
    solver.reset();
    solver_ = make_solver();
    throw Error(Status::check_failed,
                fmt::format("the sources cancel so well at the targets that the relative error "
                            "stays at {:.2g}, and not under {:g}; with 'verify' off, the results "
                            "are given as they are",
                            error, options_.accuracy));
  }
  solver_ = std::move(solver);
  method_ = solver_->method();
  report_.order = method_.order;
  report_.error = error;
}

/// The first evaluation is compared with exact sums at many targets. Later ones get a quick look at
/// a few, and the full comparison only if that leaves a doubt.
std::vector<double> CheckedPlan::accurate_fields(std::span<const double> densities) {
  std::vector<double> fields = solver_->fmm().evaluate(densities);
  const ByOutput sizes = norms(comm_, method_.quantity, fields);
  if (!std::isfinite(sizes.value + sizes.gradient))
    throw failure("the results are beyond the range of a double; use other units");
  const double strength = norm(comm_, densities);
  if (!options_.verify || strength == 0) return fields;
  const ByOutput gain{sizes.value / strength, sizes.gradient / strength};
  if (!look_is_due(gain)) {
    ++unmeasured_;
    return fields;
  }
  const double seen =
      gain_ ? exact_sample(densities, quick_samples).error(fields).larger() : INFINITY;
  if (seen <= 0.6 * options_.accuracy) {
    report_.error = seen;
  } else {
    meet_accuracy(densities, fields);
  }
  gain_ = gain;
  unmeasured_ = 0;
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
