// Arithmetic on points, for set-up code.
#pragma once

#include <cmath>

#include "common/base/box.hpp"

namespace ridgepoint::dg {

constexpr Point operator+(const Point& a, const Point& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
constexpr Point operator-(const Point& a, const Point& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
constexpr Point operator*(double factor, const Point& a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}

constexpr double inner(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
constexpr Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
constexpr double determinant(const std::array<Point, 3>& columns) {
  return inner(columns[0], cross(columns[1], columns[2]));
}
inline double length(const Point& a) { return std::sqrt(inner(a, a)); }

}  // namespace ridgepoint::dg
