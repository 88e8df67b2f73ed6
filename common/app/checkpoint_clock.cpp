#include "common/app/checkpoint_clock.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>

#include "common/instrument/region.hpp"

namespace ridgepoint {
namespace {

const auto program_start = std::chrono::steady_clock::now();

constexpr double seconds_between_votes = 0.25;
constexpr double longest_period = 200;

std::atomic<int> signal_caught = 0;

double program_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - program_start).count();
}

}  // namespace

deck::Schema checkpoint_keys() {
  return {
      {"checkpoint.every", "", "",
       "Write a checkpoint whenever the step number is a multiple of this number."},
      {"checkpoint.interval", "s", "",
       "Write a checkpoint each time this much wall-clock time has passed."},
      {"checkpoint.wall_limit", "s", "",
       "Write a checkpoint and stop once the program has run for this much wall-clock time. "
       "Continue with --restart."},
  };
}

CheckpointConfig read_checkpoint_config(const deck::Node& deck) {
  const deck::Node node = deck["checkpoint"];
  const auto seconds = [&](const char* key) { return node.has(key) ? node[key].positive() : 0; };
  return {node.has("every") ? node["every"].integer(1, Index{1} << 40U) : 0, seconds("interval"),
          seconds("wall_limit")};
}

void catch_stop_signal(int signal) {
  struct sigaction action{};
  action.sa_handler = [](int number) { signal_caught = number; };
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

CheckpointClock::CheckpointClock(Comm comm, const CheckpointConfig& config)
    : comm_(std::move(comm)),
      config_(config),
      last_save_(program_seconds()),
      last_vote_(last_save_) {}

CheckpointClock::~CheckpointClock() {
  if (std::uncaught_exceptions() == 0) MPI_Wait(&request_, MPI_STATUS_IGNORE);
}

CheckpointClock::Vote CheckpointClock::my_vote() const {
  if (signal_caught != 0) return signal_caught == SIGTERM ? termination_signal : user_signal;
  const double now = program_seconds();
  if (config_.wall_limit > 0 && now >= config_.wall_limit) return limit_reached;
  return config_.interval > 0 && now - last_save_ >= config_.interval ? interval_over : none;
}

void CheckpointClock::count_vote() {
  const Region region("vote", Region::Kind::waiting);
  MPI_Wait(&request_, MPI_STATUS_IGNORE);
  decision_ = ballot_[0];
  period_ = std::clamp<Index>(-ballot_[1], 1, 2 * period_);
}

void CheckpointClock::cast_vote() {
  const double now = program_seconds();
  const double wanted = config_.interval > 0 ? std::min(config_.interval / 4, seconds_between_votes)
                                             : seconds_between_votes;
  const double period = wanted * static_cast<double>(polls_) / std::max(now - last_vote_, 1e-9);
  ballot_ = {my_vote(), -static_cast<Index>(std::min(period, longest_period))};
  MPI_Iallreduce(MPI_IN_PLACE, ballot_.data(), 2, mpi_type<Index>(), MPI_MAX, comm_.handle(),
                 &request_);
  last_vote_ = now;
  polls_ = 0;
}

CheckpointClock::Due CheckpointClock::poll(Index step) {
  const bool votes = ++polls_ >= period_;
  decision_ = none;
  if (votes) count_vote();
  const bool save = decision_ != none || (config_.every > 0 && step % config_.every == 0);
  if (save) saved();
  if (votes) cast_vote();
  if (decision_ >= limit_reached) return Due::save_and_stop;
  return save ? Due::save : Due::nothing;
}

void CheckpointClock::saved() { last_save_ = program_seconds(); }

std::string CheckpointClock::reason() const {
  if (decision_ == limit_reached) return "checkpoint.wall_limit was reached";
  return decision_ == user_signal ? "SIGUSR1 arrived" : "SIGTERM arrived";
}

}  // namespace ridgepoint
