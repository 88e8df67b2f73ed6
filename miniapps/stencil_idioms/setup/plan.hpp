// How one idiom is run on one grid: its ranks, tiles and halos. Plain arithmetic, without MPI.
#pragma once

#include <map>

#include "common/parallel/halo_exchange.hpp"
#include "common/parallel/layout.hpp"
#include "miniapps/stencil_idioms/config/config.hpp"
#include "miniapps/stencil_idioms/kernels/variant.hpp"

namespace ridgepoint::idioms {

struct Plan {
  const Idiom& idiom;
  const Variant& variant;
  int value_bytes;
  std::uint64_t seed;
  Decomposition ranks;
  Box own;      ///< in the whole grid's indices
  Tiles tiles;  ///< `steps` is 1 but for a wavefront
  Index3 halo;
  Layout layout;

  /// The arrays whose halos are filled before a loop, or before a wavefront, and how deep.
  [[nodiscard]] std::map<int, Index3> halo_depths(Index loop) const;

  /// One application of a stencil that reaches only along the axes needs no edges or corners.
  [[nodiscard]] HaloShape halo_shape() const;

  /// The points that a rank updates, over those that it owns. A wavefront repeats some of its
  /// neighbours' work.
  [[nodiscard]] double relative_cost(int rank) const;

  /// Without halos and padding.
  [[nodiscard]] double working_set() const {
    return static_cast<double>(own.size() * idiom.point_bytes(value_bytes));
  }
  [[nodiscard]] double bytes() const {
    return static_cast<double>(layout.size) * static_cast<double>(idiom.point_bytes(value_bytes));
  }
};

struct Workers {
  int ranks = 1;
  int rank = 0;
  int threads = 1;
};

/// Refuses a variant that lacks the idiom, and a grid that is too small for the ranks.
Plan make_plan(const Config& config, const Idiom& idiom, const Variant& variant,
               const Index3& points, const Workers& workers);

/// A grid with about so many bytes, halos included: as square as rows of some length allow.
Index3 grid_of_size(const Idiom& idiom, Index bytes, int value_bytes);

}  // namespace ridgepoint::idioms
