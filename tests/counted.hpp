// A number type that counts the flops of a kernel that is run on it.
#pragma once

#include "common/base/box.hpp"

namespace ridgepoint::test {

struct Counted {
  static inline Index flops = 0;

  Counted() = default;
  explicit Counted(double /*value*/) {}

  static Counted costing(int operations) {
    flops += operations;
    return {};
  }
  friend Counted operator+(Counted /*a*/, Counted /*b*/) { return costing(1); }
  friend Counted operator-(Counted /*a*/, Counted /*b*/) { return costing(1); }
  friend Counted operator-(Counted /*a*/) { return {}; }
  friend Counted operator*(Counted /*a*/, Counted /*b*/) { return costing(1); }
  friend Counted operator/(Counted /*a*/, Counted /*b*/) { return costing(1); }
  friend Counted inverse_sqrt(Counted /*a*/) { return costing(1); }
  friend Counted sqrt(Counted /*a*/) { return costing(1); }
  friend Counted floor(Counted /*a*/) { return {}; }
  friend Counted abs(Counted /*a*/) { return {}; }
  friend Counted clamped(Counted /*a*/, Counted /*low*/, Counted /*high*/) { return {}; }
  friend Counted one_if_less(Counted /*a*/, Counted /*b*/) { return {}; }
  friend Counted mul_sub(Counted /*a*/, Counted /*b*/, Counted /*c*/) { return costing(2); }
  friend Counted mul_add(Counted /*a*/, Counted /*b*/, Counted /*c*/) { return costing(2); }
};

}  // namespace ridgepoint::test
