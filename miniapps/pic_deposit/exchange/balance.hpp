// Which rank pushes which particles.
//
// The fields stay in equal subdomains, since every cell costs the same there. A rank with more than
// the mean load of particles *lends* tiles, or shares of them, to ranks with less. The tiles that
// it cannot keep are the last along a space-filling curve through its subdomain. All ranks' spare
// tiles are lined up, and cut into stretches that fill the other ranks one after another. So a
// uniform plasma lends nothing, and a rank borrows tiles that lie together.
#pragma once

#include <span>
#include <vector>

#include "common/parallel/comm.hpp"
#include "common/parallel/decomposition.hpp"

namespace ridgepoint::pic {

/// A share of a tile's particles that another rank pushes.
struct Loan {
  int tile = 0;
  int holder = 0;
  double share = 0;
};

struct TileLoad {
  Index particles = 0;
  Index cells = 0;
};

/// For this rank's tiles, by their numbers. The loans are in the order of their holders and tiles.
/// A rank exchanges messages only with those that it lends to or borrows from, and with the few
/// that match them up. Collective.
std::vector<Loan> plan_loans(const Comm& comm, const Decomposition& tiles,
                             std::span<const TileLoad> loads);

/// Decides when to plan again. All ranks come to the same decisions.
class BalanceClock {
 public:
  /// `overhead` is what a loan costs in each step, in pushes of a particle.
  explicit BalanceClock(double overhead) : overhead_(overhead) {}

  /// Once in a step, with the particles that this rank holds. Collective.
  [[nodiscard]] bool is_due(const Comm& comm, Index particles);
  /// After a new plan has been carried out. Collective.
  void restart(const Comm& comm, Index particles);

  [[nodiscard]] Index plans() const { return plans_; }

 private:
  double overhead_;
  double reached_ = 1;  ///< the fullest rank over the mean, after the last plan
  double lost_ = 0;     ///< the pushes that the ranks have waited for since then
  Index age_ = 0;       ///< of that plan, in steps
  Index pause_ = 0;     ///< steps until the next look
  Index plans_ = 0;
};

}  // namespace ridgepoint::pic
