// Where everything that crosses a face lies in the one array of traces. A kernel then needs only an
// offset for each face, whether its neighbour is an element, a mortar, a ghost or a boundary.
#pragma once

#include <vector>

#include "common/parallel/route.hpp"
#include "miniapps/dg_octree/forest/mesh.hpp"
#include "miniapps/dg_octree/kernels/operator.hpp"

namespace ridgepoint::dg {

/// It holds the elements' outgoing waves, zeros, each mortar batch's data, and single faces.
class TraceLayout {
 public:
  /// `shape` needs only its sizes.
  TraceLayout(const Operator& shape, const Mesh& mesh)
      : shape_(shape),
        zeros_(shape.trace(divide_up(mesh.size(), shape.lanes), 0)),
        state_size_(shape.face_size() * sizes_of(shape.equation).unknowns * shape.lanes),
        size_(mortar_state(round_up(std::ssize(mesh.mortars), shape.lanes))),
        places_(mesh.all_faces) {
    const Index lanes = shape.lanes;
    for (Index m = 0; m < std::ssize(mesh.mortars); ++m)
      places_[mesh.mortars[m].coarse] = {mortar_state(m), state_size_ / lanes};
    for (Index face = 0; face < mesh.all_faces; ++face) {
      if (places_[face].count > 0) continue;
      const Index element = face / faces;
      places_[face] = {mesh.is_ghost(face)
                           ? add_single_face()
                           : shape.trace(element / lanes, face % faces) + element % lanes,
                       shape.trace_size() / lanes};
    }
  }

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Index zeros() const { return zeros_; }

  /// What a face hands on: its outgoing waves, or all its unknowns if it is a mortar's coarse face.
  /// The numbers are `lanes` apart.
  [[nodiscard]] const Run& of_face(Index face) const { return places_[face]; }

  [[nodiscard]] Index mortar_state(Index mortar) const {
    const Index batch_size = 2 * state_size_ + 4 * shape_.trace_size();
    return zeros_ + shape_.trace_size() + mortar / shape_.lanes * batch_size +
           mortar % shape_.lanes;
  }
  [[nodiscard]] Index mortar_rates(Index mortar) const {
    return mortar_state(mortar) + state_size_;
  }
  [[nodiscard]] Index mortar_outgoing(Index mortar, int part) const {
    return mortar_rates(mortar) + state_size_ + part * shape_.trace_size();
  }

  /// Room for the waves of one more face.
  Index add_single_face() {
    const Index lane = singles_++ % shape_.lanes;
    if (lane == 0) size_ += shape_.trace_size();
    return size_ - shape_.trace_size() + lane;
  }

 private:
  Operator shape_;
  Index zeros_;
  Index state_size_;
  Index size_;
  Index singles_ = 0;
  std::vector<Run> places_;
};

}  // namespace ridgepoint::dg
