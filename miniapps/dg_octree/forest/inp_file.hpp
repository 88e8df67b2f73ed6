// Hexahedral meshes from Abaqus .inp files, as Gmsh, Cubit and Abaqus/CAE write them.
#pragma once

#include <string>
#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint::dg {

struct HexMesh {
  std::vector<Point> vertices;
  std::vector<std::array<int, 8>>
      hexes;                         ///< right-handed, with x running fastest through the corners
  std::vector<std::string> remarks;  ///< what the user should be told
  std::string
      crack;  ///< describes two faces that touch without sharing their nodes, if there are any
};

/// A mesh that would not be read right is bad input. `name` is for the messages.
HexMesh read_inp(const std::string& bytes, const std::string& name);

}  // namespace ridgepoint::dg
