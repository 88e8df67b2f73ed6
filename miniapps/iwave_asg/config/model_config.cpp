#include "miniapps/iwave_asg/config/readers.hpp"

namespace ridgepoint::iwave {
namespace {

using deck::Node;

ModelFile read_model_file(const Node& node) {
  using Format = ModelFile::Format;
  ModelFile file{.path = node["file"].file()};
  if (node.has("format")) {
    file.format = node["format"].choice<Format>({{"hdf5", Format::hdf5}, {"raw", Format::raw}});
  }
  if (node.has("axes")) {
    const auto axes = parse_axes(node["axes"].text());
    if (!axes) throw node["axes"].mismatch("up to three of the letters x, y, z, such as zx");
    file.axes = *axes;
  }
  for (const char* key : {"type", "byte_order"}) {
    if (node.has(key) && file.format != Format::raw) {
      throw node[key].error("this key goes with 'format: raw'");
    }
  }
  if (node.has("dataset")) {
    if (file.format == Format::raw) throw node["dataset"].error("a raw file has no datasets");
    file.dataset = node["dataset"].text();
  }
  if (node.has("type")) {
    file.type = node["type"].choice<SampleType>(
        {{"float32", SampleType::float32}, {"float64", SampleType::float64}});
  }
  if (node.has("byte_order")) {
    file.big_endian = node["byte_order"].choice<bool>({{"little", false}, {"big", true}});
  }
  return file;
}

Quantity read_quantity(const Node& node, const Node& define) {
  Quantity quantity{.name = node.name, .where = node.location()};
  if (!node.is_map()) {
    if (node.kind != Node::Kind::scalar)
      throw node.mismatch("a number, {formula: ...} or {file: ...}");
    quantity.source = node.positive();
    return quantity;
  }
  const std::string kind = node.one_key_of({"formula", "file", "generator"});
  if (kind == "file") {
    quantity.source = read_model_file(node);
    return quantity;
  }
  for (const Node& key : node.children) {
    if (key.name != kind && key.given()) throw key.error("this key goes with 'file'");
  }
  if (kind == "formula") {
    quantity.source = deck::read_formula(node["formula"], define);
  } else {
    quantity.source = node["generator"].choice<SeamGenerator>({{"seam", {}}});
  }
  return quantity;
}

}  // namespace

ModelConfig read_model(const Node& deck) {
  const Node model = deck["model"];
  return {.velocity = read_quantity(model["velocity"], deck["define"]),
          .density = read_quantity(model["density"], deck["define"]),
          .broadcast = model["read"].choice<bool>({{"parallel", false}, {"broadcast", true}})};
}

}  // namespace ridgepoint::iwave
