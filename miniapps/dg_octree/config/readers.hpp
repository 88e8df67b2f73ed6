// The readers of the deck's parts, and what they share.
#pragma once

#include "miniapps/dg_octree/config/config.hpp"

namespace ridgepoint::dg {

inline Quantity read_with_unit(const deck::Node& node, const deck::Node& define,
                               const std::string& unit = "") {
  return {deck::read_quantity(node, define), unit};
}

inline bool given(const deck::Node& node) {
  return node.given() && !(node.is_map() && node.children.empty());
}

inline void refuse_unless(const deck::Node& node, bool applies, const char* with) {
  if (given(node) && !applies) throw node.error("this key can be used only with {}", with);
}

/// The same as given(), for a key that is refused unless it `applies`.
inline bool given(const deck::Node& node, bool applies, const char* with) {
  refuse_unless(node, applies, with);
  return given(node);
}

inline GroupName read_group(const deck::Node& node, const Config& config) {
  refuse_unless(node, config.mesh.shape == Shape::file, "mesh.file");
  return {node.text(), node.location()};
}

MeshConfig read_mesh(const deck::Node& node, const deck::Node& define);

/// The materials and the flow. It needs the mesh and the equation.
void read_medium(const deck::Node& deck, Config& config);

/// The sources and the receivers.
void read_acquisition(const deck::Node& deck, Config& config);

/// Adds a checksum of the points and the wavelets, if any are from files.
void add_files_to_identity(const deck::Node& deck, Config& config);

}  // namespace ridgepoint::dg
