#include "miniapps/iwave_asg/solver/solver.hpp"

#include "common/instrument/region.hpp"
#include "miniapps/iwave_asg/exchange/stage.hpp"
#include "miniapps/iwave_asg/kernels/work.hpp"
#include "miniapps/iwave_asg/setup/tiles.hpp"
#include "miniapps/iwave_asg/solver/free_surface.hpp"

namespace ridgepoint::iwave {

template <class Real>
Solver<Real>::Solver(const Problem& problem, Wavefield<Real> initial, const Variant& variant,
                     const Tiles& tiles)
    : problem_(problem),
      wavefield_(std::move(initial)),
      own_stage_(std::get<StageFunction<Real>>(variant.stage)),
      stages_(variant.depth == Depth::half_step ? 1 : 2 * tiles.steps),
      tiles_(tiles),
      whole_(box_of(wavefield_.points)),
      on_device_(variant.on_device),
      has_surface_(problem.config.grid.free_surface && problem.subdomain().lo[2] == 0),
      sources_(problem, wavefield_.bulk_modulus, tiles.steps, on_device_),
      step_(-problem.lead_in()) {
  if (uses_ghost_zones(problem, variant, tiles)) {
    ghost_schedule_ = std::make_unique<GhostSchedule<Real>>(problem.comm, problem.decomposition,
                                                            physics(variant), tiles);
  } else {
    schedule_ =
        std::make_unique<Schedule<Real>>(problem.comm, problem.decomposition, physics(variant),
                                         tiles, problem.config.parallel.overlap);
  }
  resume_after(step_);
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
  if (ghost_schedule_) ghost_schedule_->refill();
}

template <class Real>
Physics<Real> Solver<Real>::physics(const Variant& variant) {
  const Wavefield<Real>& w = wavefield_;
  Physics<Real> described{
      .equation = acoustics(),
      .radius = w.radius,
      .update = [&w, kernels = std::get<SweepFunction<Real>>(variant.sweep)](
                    const Sweep& sweep) { kernels(w, sweep); },
      .work =
          [&w](const Sweep& sweep) {
            return work_of(sweep, w.radius,
                           {w.gradient[0].damping.slots, w.gradient[1].damping.slots,
                            w.gradient[2].damping.slots},
                           sizeof(Real));
          },
      .finished = [this](Index stage, const Box& block) { finish_block(stage, block); }};
  for (const Component component : all_components) described.arrays.push_back(w.span(component));
  described.kept_in_ghost_zones = {{w.velocity[0].span(), {w.radius, 0, 0}},
                                   {w.velocity[1].span(), {0, w.radius, 0}},
                                   {w.velocity[2].span(), {0, 0, w.radius}},
                                   {w.buoyancy.span(), {w.radius, w.radius, w.radius}}};
  const auto ghosts = std::get<GhostKernels<Real>>(variant.ghosts);
  described.update_ghosts = std::bind_front(ghosts.update, std::cref(w));
  described.pack_edge = std::bind_front(ghosts.pack, std::cref(w));
  return described;
}

template <class Real>
void Solver<Real>::run_stages(Index first, Index count) {
  if (ghost_schedule_) return ghost_schedule_->step();
  if (own_stage_ == nullptr) return schedule_->run(first, count);
  for (Index stage = first; stage < first + count; ++stage) {
    own_stage_({half_after(Half::velocity, stage), problem_, wavefield_, schedule_->halos(stage),
                [&](const Box& box) { schedule_->sweep(stage, {&box, 1}); }});
  }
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

template class Solver<float>;
template class Solver<double>;

}  // namespace ridgepoint::iwave
