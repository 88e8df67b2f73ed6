// Formulas in x, y and z, with `pi` and the names under a deck's `define`.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/base/box.hpp"
#include "common/deck/node.hpp"

namespace ridgepoint::deck {

/// A checked formula, as a plain value. An Evaluator computes it.
struct Formula {
  struct Definition {
    std::string name;
    std::string text;
  };

  std::vector<Definition> definitions;  ///< those that it needs, each after those that it uses
  std::string text;
  std::array<bool, 3> uses_axis{};  ///< whether x, y and z appear in it or in its definitions

  /// Whether it has a comparison, or a function whose value jumps.
  [[nodiscard]] bool may_jump() const;
};

/// `define` is the deck's map of names, and may be absent.
Formula read_formula(const Node& formula, const Node& define);

/// Holds the compiled formula and its variables, so each thread needs its own.
class Evaluator {
 public:
  explicit Evaluator(const Formula& formula);
  ~Evaluator();

  double operator()(const Point& position);

 private:
  struct Program;
  std::unique_ptr<Program> program_;
};

}  // namespace ridgepoint::deck
