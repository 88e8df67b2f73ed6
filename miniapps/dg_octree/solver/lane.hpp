// The elements' values in an interleaved array.
#pragma once

#include "common/base/box.hpp"

namespace ridgepoint::dg {

/// One element's, as a range.
struct Lane {
  double* first;
  Index step;
  Index count;

  struct Iterator {
    const Lane* lane;
    Index place;

    bool operator==(const Iterator&) const = default;
    double& operator*() const { return (*lane)[place]; }
    void operator++() { ++place; }
  };

  constexpr double& operator[](Index place) const { return first[place * step]; }
  [[nodiscard]] std::size_t size() const { return count; }
  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, count}; }
};

struct ElementValues {
  double* first;
  Index lanes;
  Index size;  ///< of an element

  /// As [node][unknown].
  constexpr Lane operator[](Index element) const {
    return {first + element / lanes * size * lanes + element % lanes, lanes, size};
  }
};

}  // namespace ridgepoint::dg
