// A quantity that varies in space: a number, {formula: ...} or {file: ...} with an HDF5 dataset.
#pragma once

#include <optional>

#include "common/deck/deck.hpp"
#include "common/deck/formula.hpp"

namespace ridgepoint::deck {

struct Quantity {
  double value = 0;
  std::optional<Formula> formula;
  Location where;

  std::filesystem::path file;
  std::string dataset;
  bool any_dataset = false;  ///< the file's only one will do

  [[nodiscard]] bool is_uniform() const { return !formula && file.empty(); }
  [[nodiscard]] bool is_zero() const { return is_uniform() && value == 0; }
};

/// The rows of `key` and of the keys below it.
Schema quantity_keys(const std::string& key, const std::string& unit, const std::string& help);

Quantity read_quantity(const Node& node, const Node& define);

}  // namespace ridgepoint::deck
