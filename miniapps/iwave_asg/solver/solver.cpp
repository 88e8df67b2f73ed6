#include "miniapps/iwave_asg/solver/solver.hpp"

#include "common/instrument/region.hpp"
#include "miniapps/iwave_asg/exchange/stage.hpp"
#include "miniapps/iwave_asg/kernels/work.hpp"
#include "miniapps/iwave_asg/solver/free_surface.hpp"

namespace ridgepoint::iwave {
namespace {

const char* region_name(const Sweep& sweep) {
  if (sweep.stages() > 1) return "fused";
  return sweep.first == Half::velocity ? "velocity" : "pressure";
}

}  // namespace

template <class Real>
Solver<Real>::Solver(const Problem& problem, Wavefield<Real> initial, const Variant& variant,
                     const Tiles& tiles)
    : problem_(problem),
      wavefield_(std::move(initial)),
      kernels_(std::get<SweepFunction<Real>>(variant.sweep)),
      own_stage_(std::get<StageFunction<Real>>(variant.stage)),
      stages_(variant.depth == Depth::half_step ? 1 : 2 * tiles.steps),
      tiles_(tiles),
      whole_(box_of(wavefield_.points)),
      on_device_(variant.on_device),
      has_surface_(problem.config.grid.free_surface && problem.subdomain().lo[2] == 0),
      halos_{halos_for(Half::velocity, problem, wavefield_),
             halos_for(Half::pressure, problem, wavefield_)},
      sources_(problem, wavefield_.bulk_modulus, tiles.steps, on_device_),
      step_(-problem.lead_in()) {
  mirror(Half::pressure, whole_);
  if (problem.config.receivers.count() == 0) return;
  for (const Component component : problem.config.receivers.components) {
    auto& recorder = recorders_.emplace_back(problem, component, tiles_.steps, on_device_);
    recorder.prepare(step_, 1);
    recorder.capture(step_, wavefield_.span(component), whole_);
  }
  record();
}

template <class Real>
void Solver<Real>::advance(Index stop) {
  const Index steps = std::min(tiles_.steps, stop - step_);
  sources_.prepare(step_, steps);
  for (auto& recorder : recorders_) recorder.prepare(step_ + 1, steps);
  for (Index stage = 0; stage < 2 * steps; stage += stages_) {
    run_stages(stage, std::min(stages_, 2 * steps));
  }
  record();
  step_ += steps;
}

template <class Real>
void Solver<Real>::resume_after(Index step) {
  step_ = step;
  mirror(Half::pressure, whole_);
}

// One sweep takes the interior through all the stages. It shrinks with each, as it runs out of
// data from the neighbours. What it leaves near their faces is then completed stage by stage.
template <class Real>
void Solver<Real>::run_stages(Index first, Index count) {
  if (own_stage_ != nullptr) {
    for (Index stage = first; stage < first + count; ++stage) {
      own_stage_({half_after(Half::velocity, stage), problem_, wavefield_, halos(stage),
                  [&](const Box& box) { sweep(stage, {&box, 1}); }});
    }
    return;
  }
  const bool overlap = problem_.config.parallel.overlap;
  std::vector<Box> boxes(count);
  for (Index n = 0; n < count; ++n) boxes[n] = interior_for(overlap ? n + 1 : n);

  halos(first).start();
  if (!overlap) halos(first).finish();
  sweep(first, boxes);
  if (overlap) {
    halos(first).finish();
    sweep_shell(first, whole_, boxes[0]);
  }
  for (Index n = 1; n < count; ++n) complete_stage(first + n, boxes[n]);
}

template <class Real>
void Solver<Real>::complete_stage(Index stage, const Box& done) {
  const bool overlap = problem_.config.parallel.overlap;
  halos(stage).start();
  if (overlap) sweep_shell(stage, interior_for(1), done);
  halos(stage).finish();
  sweep_shell(stage, whole_, overlap ? interior_for(1) : done);
}

template <class Real>
void Solver<Real>::sweep(Index first, std::span<const Box> boxes) {
  if (boxes[0].empty()) return;
  const Sweep task{half_after(Half::velocity, first), boxes, tiles_,
                   [&](Index stage, const Box& block) { finish_block(first + stage, block); }};
  const Region region(region_name(task));
  const auto& terms = wavefield_.gradient;
  region.declare(work_of(task, wavefield_.radius,
                         {terms[0].damping.slots, terms[1].damping.slots, terms[2].damping.slots},
                         sizeof(Real)));
  kernels_(wavefield_, task);
}

template <class Real>
void Solver<Real>::sweep_shell(Index stage, const Box& outer, const Box& inner) {
  if (outer == inner) return;
  const Region region("rim");
  for_each_shell_box(outer, inner, [&](const Box& box) { sweep(stage, {&box, 1}); });
}

template <class Real>
void Solver<Real>::finish_block(Index stage, const Box& block) {
  const Half half = half_after(Half::velocity, stage);
  const Index step = step_ + stage / 2;
  if (half == Half::pressure) sources_.inject(step, wavefield_.pressure.span(), block);
  mirror(half, block);
  for (auto& recorder : recorders_) {
    if (half_of(recorder.component()) != half) continue;
    recorder.capture(step + 1, wavefield_.span(recorder.component()), block);
  }
  if (std::this_thread::get_id() == mpi_thread_) halos(stage).progress();
}

template <class Real>
void Solver<Real>::mirror(Half half, const Box& block) {
  if (!has_surface_) return;
  const Component component = half == Half::pressure ? Component::pressure : Component::vz;
  mirror_in_surface(half, wavefield_.span(component), block, wavefield_.radius, on_device_);
}

template <class Real>
void Solver<Real>::record() {
  if (recorders_.empty()) return;
  const Region region("receivers");
  for (auto& recorder : recorders_) recorder.record();
}

template <class Real>
Box Solver<Real>::interior_for(Index stages) const {
  return interior(problem_, stages, simd::native_lanes<Real>);
}

template class Solver<float>;
template class Solver<double>;

}  // namespace ridgepoint::iwave
