// The eight ways in which one square can lie on another.
#pragma once

#include <utility>

namespace ridgepoint::dg {

/// The neighbour's number for one of a face's n x n points. The orientation's bit 2 swaps the two
/// axes, and then bits 0 and 1 reverse them.
constexpr int turn(int orientation, int point, int n) {
  int a = point % n;
  int b = point / n;
  if ((orientation & 4) != 0) std::swap(a, b);
  if ((orientation & 1) != 0) a = n - 1 - a;
  if ((orientation & 2) != 0) b = n - 1 - b;
  return a + n * b;
}

}  // namespace ridgepoint::dg
