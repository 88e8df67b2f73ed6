#include "miniapps/dg_octree/solver/solver.hpp"

#include "common/parallel/loops.hpp"
#include "miniapps/dg_octree/kernels/access.hpp"
#include "miniapps/dg_octree/kernels/mortar.hpp"
#include "miniapps/dg_octree/kernels/work.hpp"
#include "miniapps/dg_octree/setup/solutions.hpp"
#include "miniapps/dg_octree/solver/runge_kutta.hpp"

namespace ridgepoint::dg {
namespace {

DeviceView<const Index> list_on_device(const std::vector<Index>& batches) {
  return on_device("batches", std::span(batches));
}

template <class Eq>
void put_all_traces(const Stage& stage, Index batches) {
  parallel_range("traces", batches, KOKKOS_LAMBDA(Index batch) { put_traces<Eq>(stage, batch); });
}

}  // namespace

Solver::Solver(const Problem& problem, Mesh mesh, const Variant& variant,
               std::optional<std::span<const double>> values)
    : problem_(problem),
      mesh_(std::move(mesh)),
      variant_(variant),
      discretisation_(problem, mesh_, variant.lanes),
      op_(discretisation_.device_op()),
      elements_{list_on_device(discretisation_.element_phases().inner),
                list_on_device(discretisation_.element_phases().outer)},
      mortars_{list_on_device(discretisation_.mortar_phases().inner),
               list_on_device(discretisation_.mortar_phases().outer)},
      state_(zeroed_view<double>("state", discretisation_.batches() * op_.batch_size())),
      change_(zeroed_view<double>("change", state_.size())),
      traces_(zeroed_view<double>("traces", discretisation_.layout().size())),
      next_traces_(zeroed_view<double>("traces", discretisation_.layout().size())),
      scratch_(
          zeroed_view<double>("scratch", std::max(variant.scratch(op_, discretisation_.batches()),
                                                  thread_count() * mortar_scratch(op_)))),
      ghosts_(
          discretisation_.ghost_route(),
          [&](Index face) { return discretisation_.layout().of_face(face); }, op_.lanes),
      sources_(problem, mesh_, discretisation_),
      boundary_(problem, discretisation_) {
  problem.comm.together([&] { set_state(values); });
  work_ = mortar_work(op_) *
          static_cast<double>(std::ranges::count(mesh_.across, Across::Kind::finer, &Across::kind));
  for (Index element = 0; element < mesh_.size(); ++element) {
    const Work work = element_work(op_, discretisation_.op().batches[element / op_.lanes]);
    work_ = {work_.flops + work.flops, work_.bytes + work.bytes};
  }
}

void Solver::step(double time, double dt) {
  for (std::size_t s = 0; s < runge_kutta.size(); ++s) {
    const Region region("stage");
    region.declare(work_);
    const double keep = runge_kutta[(s + 1) % runge_kutta.size()].a;
    run_stage(time + runge_kutta[s].c * dt, stage(dt, runge_kutta[s].b, keep));
  }
}

// The state and its change are read and written. Neighbours' traces come in runs of a face.
model::Kernel Solver::kernel_model() const {
  const double state = 8.0 * static_cast<double>(mesh_.size() * op_.batch_size()) / op_.lanes;
  return {.name = "stage",
          .vectorised = op_.lanes > 1 || is_gpu_build,
          .working_set = work_.bytes - 2 * state,
          .idioms = {{"stream", 1}},
          .streams = 4 + faces};
}

void Solver::run_stage(double time, Stage stage) {
  {
    const Region region("ghosts", Region::Kind::communication);
    ghosts_.start(traces_.data());
  }
  sources_.add(time, stage.dt, elements_of(change_.data()));
  boundary_.put_waves(time, traces_.data());
  run_mortars(span_of(mortars_.inner));
  const std::span inner = span_of(elements_.inner);
  const Index slices = problem_.comm.size() > 1 ? 4 : 1;
  for (Index slice = 0; slice < slices; ++slice) {
    run_elements(stage, {inner.begin() + part_begin(std::ssize(inner), slices, slice),
                         inner.begin() + part_begin(std::ssize(inner), slices, slice + 1)});
    ghosts_.progress();
  }
  {
    const Region region("ghosts", Region::Kind::communication);
    ghosts_.finish(traces_.data());
  }
  run_mortars(span_of(mortars_.outer));
  run_elements(stage, span_of(elements_.outer));
  std::swap(traces_, next_traces_);
}

void Solver::run_mortars(std::span<const Index> batches) const {
  if (batches.empty()) return;
  const Region region("mortars");
  if (variant_.on_device) return launch_mortars(op_, batches, traces_.data());
  if constexpr (!is_gpu_build) dg::run_mortars(op_, batches, traces_.data(), scratch_.data());
}

void Solver::run_elements(Stage stage, std::span<const Index> batches) const {
  if (batches.empty()) return;
  const Region region("elements");
  stage.batches = batches;
  variant_.run(stage);
}

ElementValues Solver::state_on_host() const {
  state_.to_host();
  return elements_of(state_.host.data());
}

std::vector<double> Solver::values() const {
  const ElementValues on_host = state_on_host();
  std::vector<double> all;
  all.reserve(mesh_.size() * problem_.element_size());
  for (Index element = 0; element < mesh_.size(); ++element) {
    for (const double value : on_host[element]) all.push_back(value);
  }
  return all;
}

Stage Solver::stage(double dt, double advance, double keep) const {
  return {op_,
          {},
          dt,
          advance,
          keep,
          state_.device.data(),
          change_.data(),
          traces_.data(),
          next_traces_.data(),
          scratch_.data()};
}

void Solver::set_state(std::optional<std::span<const double>> values) {
  const Index size = problem_.element_size();
  for_each_with<Solution>(problem_, mesh_.size(), [&](Index element, const Solution& solution) {
    std::vector<double> initial(values ? 0 : size);
    if (!values) solution.in(mesh_.elements[element], 0, initial);
    const double* next = values ? &(*values)[element * size] : initial.data();
    for (double& value : elements_of(state_.host.data())[element]) value = *next++;
  });
  state_.to_device();
  specialise(op_.equation,
             [&]<class Eq> { put_all_traces<Eq>(stage(0, 0, 0), discretisation_.batches()); });
  std::swap(traces_, next_traces_);
}

}  // namespace ridgepoint::dg
