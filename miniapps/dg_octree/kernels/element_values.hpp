// The elements' values in an interleaved array.
#pragma once

#include "miniapps/dg_octree/kernels/operator.hpp"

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

/// Where an element lies in the state.
struct ElementLocation {
  Index first = 0;
  Equation equation = Equation::acoustic;  ///< that it is stepped by
  Coefficients masses;                     ///< from its own lane on
  Index3 memory{};                         ///< of the layer across each axis; 0 if it has none
};

struct ElementValues {
  double* first;
  const ElementLocation* seats;
  Equation equation;  ///< the deck's
  Index lanes;
  Index nodes;

  [[nodiscard]] constexpr Sizes sizes(Index element) const {
    return sizes_of(seats[element].equation);
  }
  [[nodiscard]] constexpr bool is_fluid(Index element) const {
    return seats[element].equation != equation;
  }
  [[nodiscard]] constexpr bool is_layer(Index element) const {
    const Index3& memory = seats[element].memory;
    return memory[0] + memory[1] + memory[2] > 0;
  }

  /// As [node][unknown] of the element's own equation.
  constexpr Lane operator[](Index element) const {
    return {first + seats[element].first, lanes, nodes * sizes(element).unknowns};
  }

  /// As [node][slope]. It is empty if there is no layer across that axis.
  [[nodiscard]] constexpr Lane memory(Index element, int axis) const {
    const Index place = seats[element].memory[axis];
    return {first + place, lanes, place == 0 ? 0 : nodes * 2 * sizes(element).waves};
  }

  /// Of the element's own equation.
  [[nodiscard]] constexpr Unknowns own(Index element, Index node) const {
    const int unknowns = sizes(element).unknowns;
    const Lane values = (*this)[element];
    Unknowns q{};
    for (int c = 0; c < unknowns; ++c) q[c] = values[node * unknowns + c];
    return q;
  }

  // Of the deck's equation.
  [[nodiscard]] constexpr Unknowns at(Index element, Index node) const {
    return is_fluid(element) ? as_solid(own(element, node)) : own(element, node);
  }
  constexpr void set(Index element, Index node, const Unknowns& values) const {
    const Unknowns q = is_fluid(element) ? as_fluid(values) : values;
    const int unknowns = sizes(element).unknowns;
    for (int c = 0; c < unknowns; ++c) (*this)[element][node * unknowns + c] = q[c];
  }

  [[nodiscard]] constexpr Point inverse_masses(Index element, Index node) const {
    Point masses{};
    for (int c = 0; c < sizes(element).masses; ++c)
      masses[c] = seats[element].masses.at(node)[c * lanes];
    return masses;
  }
};

}  // namespace ridgepoint::dg
