// One lane of an interleaved array, as a range.
#pragma once

#include "common/base/box.hpp"

namespace ridgepoint::dg {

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

  double& operator[](Index place) const { return first[place * step]; }
  [[nodiscard]] std::size_t size() const { return count; }
  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, count}; }
};

}  // namespace ridgepoint::dg
