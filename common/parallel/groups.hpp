// A job split into groups of ranks that work on their own, and what becomes of their errors.
#pragma once

#include <functional>

#include "common/parallel/comm.hpp"

namespace ridgepoint {

class Groups {
 public:
  /// Contiguous groups of nearly equal size. Collective.
  Groups(const Comm& all, int count);

  [[nodiscard]] const Comm& all() const { return all_; }
  [[nodiscard]] const Comm& mine() const { return mine_; }
  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] int number() const { return number_; }

  /// Runs a short task in every group. If a group throws, the others learn of it when they have
  /// finished, and all throw the same error. Collective.
  void in_step(const std::function<void()>& task) const;

  /// Runs a long task in every group. If a group throws, only its root does so, which ends the
  /// job at once and with one message.
  void independently(const std::function<void()>& task) const;

 private:
  Comm all_;
  int count_;
  int number_;
  Comm mine_;
};

}  // namespace ridgepoint
