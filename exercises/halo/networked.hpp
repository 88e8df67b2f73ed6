// A rank whose messages go through MPI, and then wait out a modelled latency. Within one node the
// cores copy messages themselves, so without the model there would be nothing to overlap.
#pragma once

#include <chrono>
#include <cstdlib>
#include <thread>

#include "common/base/text.hpp"
#include "common/simd/width.hpp"
#include "exercises/halo/task.hpp"
#include "miniapps/iwave_asg/exchange/stage.hpp"

namespace ridgepoint::exercise {

/// In seconds. The grader sets it in proportion to the time of a step on its machine.
inline double modelled_latency() {
  static const double seconds = [] {
    const char* const text = std::getenv("RIDGEPOINT_LATENCY");  // NOLINT(concurrency-mt-unsafe)
    return text == nullptr ? 0 : parse_number(text).value_or(0);
  }();
  return seconds;
}

class Networked : public Rank {
 public:
  explicit Networked(const iwave::Stage<float>& stage)
      : stage_(stage), requests_(stage.problem.comm) {
    const iwave::Wavefield<float>& w = stage.wavefield;
    updates_velocity = stage.half == iwave::Half::velocity;
    own = box_of(w.points);
    depth = w.radius;
    lanes = simd::native_lanes<float>;
    pressure = w.pressure.span();
    velocity = {w.velocity[0].span(), w.velocity[1].span(), w.velocity[2].span()};
  }
  virtual ~Networked() = default;

  [[nodiscard]] bool has_neighbour(Face face) const override { return across(face).has_value(); }

  void send(Face face, std::span<const float> data) override {
    const Region region("send");
    requests_.send(std::as_bytes(data), across(face).value_or(MPI_PROC_NULL), 0, region);
    depart();
  }

  void receive(Face face, std::span<float> data) override {
    requests_.receive(std::as_writable_bytes(data), across(face).value_or(MPI_PROC_NULL), 0);
    depart();
  }

  void wait() override {
    requests_.wait();
    const Region region("latency", Region::Kind::waiting);
    while (Clock::now() < arrival_) std::this_thread::yield();
  }

  void update(const Box& box) override {
    if (!box.empty()) stage_.update(box);
  }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] std::optional<int> across(Face face) const {
    Index3 direction{};
    direction.at(face.axis) = face.high ? 1 : -1;
    return stage_.problem.decomposition.neighbour(stage_.problem.comm.rank(), direction);
  }

  /// Neighbours run the same code, so their messages leave when this rank's do.
  void depart() {
    arrival_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                  std::chrono::duration<double>(modelled_latency()));
  }

  const iwave::Stage<float>& stage_;
  Requests requests_;
  Clock::time_point arrival_;
};

}  // namespace ridgepoint::exercise
