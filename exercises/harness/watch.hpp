// Makes a kernel's faults show.
#pragma once

namespace ridgepoint::exercise {

/// From now on a crash prints where in the team's library it happened. If there are several
/// threads, the calling one is also put to sleep for a moment twice a millisecond,
/// wherever it is. Threads then interleave finely even on one core, and races go wrong.
void watch();

}  // namespace ridgepoint::exercise
