// Fills the halos of a rank's arrays from its neighbours, with one message for each neighbour.
//
//   halos.start();    // may be followed by work that reads no halo
//   halos.finish();
//
// Halos at the edge of a grid that is not periodic are left as they are. The arrays are in the
// device's memory, and its kernels pack and unpack them.
#pragma once

#include <vector>

#include "common/parallel/comm.hpp"
#include "common/parallel/decomposition.hpp"
#include "common/parallel/exchange.hpp"
#include "common/parallel/grid_span.hpp"

namespace ridgepoint {

enum class HaloShape {
  faces,  ///< enough for a stencil that reaches along the axes
  full,   ///< edges and corners too
};

template <class T>
struct HaloField {
  GridSpan<T> array;
  Index3 depth;  ///< on each axis, from 0 up to the thickness of the thinnest subdomain
};

/// The points in each message that a rank sends in one exchange of fields with these depths.
std::vector<Index> halo_messages(const Decomposition& decomposition, int rank,
                                 std::span<const Index3> depths,
                                 HaloShape shape = HaloShape::faces);

/// Defined for float and double.
template <class T>
class HaloExchange {
 public:
  /// Every rank must start its exchanges on `comm` in the same order. Not collective.
  HaloExchange(const Comm& comm, const Decomposition& decomposition,
               const std::vector<HaloField<T>>& fields, HaloShape shape = HaloShape::faces);

  /// Copies what the neighbours need, so the arrays may be written as soon as this returns.
  void start();
  void progress() { exchange_.progress(); }
  void finish();

 private:
  struct Piece {
    GridSpan<T> array;
    Box edge;  ///< owned points that the neighbour needs
    Box halo;  ///< where the neighbour's points go
    std::size_t link;
    Index offset;  ///< in both of its messages
  };

  std::vector<Piece> pieces_;
  Exchange exchange_;
};

}  // namespace ridgepoint
