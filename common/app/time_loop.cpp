#include "common/app/time_loop.hpp"

#include "common/app/checkpoint.hpp"
#include "common/app/energy_meter.hpp"
#include "common/app/progress.hpp"
#include "common/instrument/ideal_clock.hpp"
#include "common/instrument/region.hpp"

namespace ridgepoint {

LoopEnd run_time_loop(const LoopSetting& setting, const TimeLoop& loop) {
  using Due = CheckpointClock::Due;
  LoopEnd end;
  bool going = true;
  for (Index step = loop.first; going && step < loop.last;) {
    if (step == loop.first) {  // the meter starts after every rank's set-up, and before its loop
      setting.comm.barrier();
      EnergyMeter::set_counting(true);
    }
    if (step == loop.first || loop.in_lockstep) setting.comm.barrier();
    const Region region(loop.region, Region::Kind::loop);
    ideal_clock().start();
    step = loop.advance(step);
    const Due due = step < loop.last && loop.save ? setting.clock.poll(step) : Due::nothing;
    going = step == loop.last || !loop.after_step || loop.after_step(due != Due::nothing);
    if (going && due != Due::nothing) {
      loop.save(setting.folder / checkpoint_name);
      setting.clock.saved();
    }
    if (going && due == Due::save_and_stop) {
      end.stopped = setting.clock.stop_message(step, loop.last);
      going = false;
    }
    setting.report(step);
    ideal_clock().stop();
    const double seconds = region.elapsed();
    end.seconds += seconds;
    if (loop.timed) loop.timed(seconds);
  }
  end.seconds = setting.comm.max(end.seconds);
  EnergyMeter::set_counting(false);
  return end;
}

LoopEnd run_time_loop(const Job& job, const TimeLoop& loop) {
  CheckpointClock clock(job.comm(), loop.checkpoint);
  Progress progress(loop.item, loop.first, loop.last, job.comm().is_root() && !job.options().quiet);
  return run_time_loop(
      {job.comm(), job.folder(), clock, [&](Index step) { progress.update(step); }}, loop);
}

}  // namespace ridgepoint
