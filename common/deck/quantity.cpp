#include "common/deck/quantity.hpp"

#include "common/base/text.hpp"

namespace ridgepoint::deck {

Schema quantity_keys(const std::string& key, const std::string& unit, const std::string& help) {
  return {{key, unit, "", help + " Give a number, {formula: ...} or {file: ...}."},
          {key + ".formula",
           unit,
           "",
           "A formula for the value. It may use x, y, z, pi and the names under `define`.",
           {"file", "dataset"}},
          {key + ".file",
           "",
           "",
           "An HDF5 model file that holds the values. The path is relative to the deck.",
           {"formula"}},
          {key + ".dataset", "", "",
           "The dataset to read from the file. The default is the dataset named after the "
           "quantity, or else the file's only dataset."}};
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
