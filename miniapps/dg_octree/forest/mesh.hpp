// One rank's part of the forest as plain lists, so that nothing else needs p4est.
#pragma once

#include <vector>

#include "common/parallel/sparse_exchange.hpp"
#include "miniapps/dg_octree/forest/octant.hpp"

namespace ridgepoint::dg {

// Faces have numbers: 6 element + face for the rank's own, and after those the other ranks' faces
// that it needs.
inline constexpr Index no_face = -1;

/// What lies across one of the rank's faces.
struct Across {
  enum class Kind : std::int8_t { boundary, same, finer, coarser };

  Kind kind = Kind::boundary;
  std::int8_t orientation = 0;  ///< from this face's nodes to the other's
  std::int8_t part = 0;         ///< of a coarser face
  Index number = 0;             ///< of the same-sized face, or of the mortar
};

/// A coarse face and the four small ones on it. Every rank that owns one of the five has it.
struct Mortar {
  Index coarse = no_face;
  std::array<Index, 4> parts{no_face, no_face, no_face, no_face};  ///< those that the rank needs
  int orientation = 0;  ///< from the coarse face's nodes to the small ones'
};

struct Mesh {
  std::vector<Octant> elements;  ///< in the forest's order
  Index first = 0;               ///< the number of the first among all ranks'
  Index total = 0;

  std::vector<Across> across;
  std::vector<Mortar> mortars;

  Index all_faces = 0;
  Messages<Index> ghost_names;  ///< the numbers that other ranks' faces have there
  Messages<Index> ghost_faces;  ///< and here

  [[nodiscard]] Index size() const { return std::ssize(elements); }
  [[nodiscard]] bool is_ghost(Index face) const { return face >= std::ssize(across); }
};

}  // namespace ridgepoint::dg
