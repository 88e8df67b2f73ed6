// When to write a checkpoint: by interval, at a wall-time limit, or on a signal.
#pragma once

#include <array>
#include <string>

#include "common/deck/deck.hpp"
#include "common/parallel/comm.hpp"

namespace ridgepoint {

/// 0 means never.
struct CheckpointConfig {
  Index every = 0;        ///< steps
  double interval = 0;    ///< s of wall time
  double wall_limit = 0;  ///< s since the program started
};

deck::Schema checkpoint_keys();
CheckpointConfig read_checkpoint_config(const deck::Node& deck);

/// From now on, this signal asks for a checkpoint and a stop, instead of ending the process.
void catch_stop_signal(int signal);

/// Ranks see signals and clocks at different moments, so they vote, a few times a second. Each vote
/// is counted when the next is cast, which keeps the ranks from waiting for each other. Collective.
class CheckpointClock {
 public:
  enum class Due { nothing, save, save_and_stop };

  CheckpointClock(Comm comm, const CheckpointConfig& config);
  ~CheckpointClock();
  CheckpointClock(const CheckpointClock&) = delete;
  CheckpointClock& operator=(const CheckpointClock&) = delete;

  /// Call it whenever the state could be saved, and at each multiple of `every`.
  Due poll(Index step);

  /// Restarts the interval.
  void saved();

  /// After Due::save_and_stop: "SIGUSR1 arrived", or the like.
  [[nodiscard]] std::string reason() const;

  /// The same, with where the run stands.
  [[nodiscard]] std::string stop_message(Index step, Index last) const {
    return fmt::format("{}, so the run wrote a checkpoint and stopped after step {} of {}",
                       reason(), step, last);
  }

 private:
  // In rising order of urgency.
  enum Vote : int { none, interval_over, limit_reached, user_signal, termination_signal };

  [[nodiscard]] Vote my_vote() const;
  void count_vote();
  void cast_vote();

  Comm comm_;
  CheckpointConfig config_;
  double last_save_;
  double last_vote_;
  Index period_ = 1;                      ///< calls of poll() from one vote to the next
  Index polls_ = 0;                       ///< since the last
  std::array<Index, 2> ballot_{none, 0};  ///< and the longest period that suits a rank, negated
  Index decision_ = none;
  MPI_Request request_ = MPI_REQUEST_NULL;
};

}  // namespace ridgepoint
