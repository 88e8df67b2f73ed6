#include <algorithm>
#include <atomic>
#include <cmath>

#include "exercises/deposit/task.hpp"

namespace ridgepoint::exercise {
namespace {

/// A move along one axis, on the three nodes that it can touch.
struct Move {
  Index first;                   ///< of those nodes, from the particle's cell: -1 or 0
  std::array<double, 3> mean;    ///< of the shapes before and after
  std::array<double, 3> change;  ///< after less before
};

Move move_of(double from, double to) {
  const auto shape = [](double distance) { return std::max(1 - std::abs(distance), 0.0); };
  Move move{.first = to < 0 ? -1 : 0};
  for (int n = 0; n < 3; ++n) {
    const auto node = static_cast<double>(move.first + n);
    move.mean[n] = (shape(to - node) + shape(from - node)) / 2;
    move.change[n] = shape(to - node) - shape(from - node);
  }
  return move;
}

void deposit_one(const Deposit& task, const Particle& particle, Index node) {
  const auto [ux, uy, uz] = particle.momentum;
  const double gamma = std::sqrt(1 + ux * ux + uy * uy + uz * uz);
  std::array<Move, 3> moves{};
  for (int axis = 0; axis < 3; ++axis) {
    const double from = particle.offset[axis];
    moves[axis] = move_of(from, from + task.courant[axis] * particle.momentum[axis] / gamma);
    node += moves[axis].first * task.strides[axis];
  }
  for (int a = 0; a < 3; ++a) {
    const int b = (a + 1) % 3;
    const int c = (a + 2) % 3;
    double flow = 0;  // what the nodes up to i have lost has gone on to the next
    for (int i = 0; i < 2; ++i) {
      flow -= particle.charge * moves[a].change[i];
      for (int j = 0; j < 3; ++j) {
        for (int k = 0; k < 3; ++k) {
          const double across =
              moves[b].mean[j] * moves[c].mean[k] + moves[b].change[j] * moves[c].change[k] / 12;
          const Index at = node + i * task.strides[a] + j * task.strides[b] + k * task.strides[c];
          std::atomic_ref(task.flows[at * node_width + a]) += flow * across;
        }
      }
    }
  }
}

}  // namespace

void deposit(const Deposit& task) {
  const Index count = std::ssize(task.particles);
  const Index threads = thread_count();
  parallel_tasks("deposit", threads, [&](Index thread) {
    const Index end = part_begin(count, threads, thread + 1);
    for (Index n = part_begin(count, threads, thread); n < end; ++n)
      deposit_one(task, task.particles[n], task.cells[n]);
  });
}

}  // namespace ridgepoint::exercise
