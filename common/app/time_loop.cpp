#include "common/app/time_loop.hpp"

#include "common/app/checkpoint.hpp"
#include "common/app/progress.hpp"
#include "common/instrument/region.hpp"

namespace ridgepoint {

LoopEnd run_time_loop(const Job& job, const TimeLoop& loop) {
  using Due = CheckpointClock::Due;
  const Comm& comm = job.comm();
  CheckpointClock clock(comm, loop.checkpoint);
  Progress progress("step", loop.first, loop.last, comm.is_root() && !job.options().quiet);
  LoopEnd end;
  comm.barrier();
  bool going = true;
  for (Index step = loop.first + 1; going && step <= loop.last; ++step) {
    const Region region("step");
    loop.advance();
    const Due due = step < loop.last ? clock.poll(step) : Due::nothing;
    going = step == loop.last || loop.attend(due != Due::nothing);
    if (going && due != Due::nothing) {
      loop.save(job.folder() / checkpoint_name);
      clock.saved();
    }
    if (going && due == Due::save_and_stop) {
      end.stopped = clock.stop_message(step, loop.last);
      going = false;
    }
    progress.update(step);
    const double seconds = region.elapsed();
    end.seconds += seconds;
    if (loop.timed) loop.timed(seconds);
  }
  end.seconds = comm.max(end.seconds);
  return end;
}

}  // namespace ridgepoint
