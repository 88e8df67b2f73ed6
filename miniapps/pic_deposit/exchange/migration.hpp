// Particles on their way to the ranks next to this one.
#pragma once

#include <map>
#include <vector>

#include "common/parallel/decomposition.hpp"
#include "common/parallel/requests.hpp"
#include "miniapps/pic_deposit/solver/tile.hpp"

namespace ridgepoint::pic {

/// Defined for float and double.
template <class T>
class Migration {
 public:
  Migration(const Comm& comm, const Decomposition& ranks);

  /// For particles whose cells all belong to one neighbour.
  void post(std::span<const Migrant<T>> leavers);

  /// Sends what has been posted, and returns what has come, in the order of the ranks. Collective.
  std::span<const Migrant<T>> exchange();

 private:
  struct Neighbour {
    std::vector<Migrant<T>> outgoing;
    std::array<Index, 1> leaving{};
    std::array<Index, 1> coming{};
  };

  Decomposition ranks_;
  std::map<int, Neighbour> neighbours_;
  std::vector<Migrant<T>> incoming_;
  Requests requests_;
};

}  // namespace ridgepoint::pic
