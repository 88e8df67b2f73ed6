#include "common/deck/quantity.hpp"

#include "common/base/text.hpp"

namespace ridgepoint::deck {

Schema quantity_keys(const std::string& key, const std::string& unit, const std::string& help) {
  return {{key, unit, "", help + " A number, or one of formula and file."},
          {key + ".formula", unit, "", "An expression in x, y, z, pi and the names under define."},
          {key + ".file", "", "", "An HDF5 model, relative to the deck."},
          {key + ".dataset", "", "",
           "In that file. By default the one of this key's name, or the only one."}};
}

Quantity read_quantity(const Node& node, const Node& define) {
  if (node.is_map() && node.one_key_of({"formula", "file"}) == "formula")
    return {.formula = read_formula(node["formula"], define), .where = node.location()};
  if (node.is_map()) {
    return {.where = node.location(),
            .file = node["file"].file(),
            .dataset = node.has("dataset") ? node["dataset"].text() : node.name,
            .any_dataset = !node.has("dataset")};
  }
  if (!parse_number(node.scalar)) throw node.mismatch("a number, {formula: ...} or {file: ...}");
  return {.value = node.number(), .where = node.location()};
}

}  // namespace ridgepoint::deck
