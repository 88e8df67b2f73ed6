#include "common/parallel/groups.hpp"

#include <optional>

namespace ridgepoint {

Groups::Groups(const Comm& all, int count)
    : all_(all),
      count_(count),
      number_(static_cast<int>(std::int64_t{all.rank()} * count / all.size())),
      mine_(count == 1 ? all : all.split(number_)) {}

void Groups::in_step(const std::function<void()>& task) const {
  std::optional<Error> caught;
  try {
    task();
  } catch (const Error& error) {
    if (error.ranks_aware() < mine_.size())
      throw;  // the rest of the group may be waiting for this rank
    caught = error;
  }
  all_.together([&] {
    if (caught) throw Error(*caught);
  });
}

void Groups::independently(const std::function<void()>& task) const {
  try {
    task();
  } catch (const Error& error) {
    // The root never comes to this barrier.
    if (count_ > 1 && error.ranks_aware() == mine_.size() && !mine_.is_root()) mine_.barrier();
    throw;
  }
}

}  // namespace ridgepoint
