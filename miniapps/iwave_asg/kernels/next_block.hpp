// In a wavefront only the first stage reads from memory, and the later ones find their data in the
// cache. Left like that, the core and the memory take turns to wait for each other. So every stage
// prefetches a share of what the first will read in its *next* block, and memory is always busy.
#pragma once

#include <algorithm>
#include <array>

#include "miniapps/iwave_asg/kernels/wavefield.hpp"

namespace ridgepoint::iwave {

/// A kernel's share. At each point it prefetches `arrays[n] + offset`, where `offset` is that of
/// the point from (0, 0, 0).
template <class Real>
struct NextBlock {
  static constexpr int most = 3;

  std::array<const Real*, most> arrays{};
  int count = 0;

  /// Takes half of the arrays away, rounded down, for another pass over the same block.
  NextBlock split() {
    NextBlock half;
    for (const int wanted = count / 2; half.count < wanted;)
      half.arrays[half.count++] = arrays[--count];
    return half;
  }
};

template <class Real>
NextBlock<Real> share_of_next_block(const Wavefield<Real>& w, const Sweep& sweep, Index stage,
                                    const Box& block, Heading heading) {
  const bool downward = heading == Heading::downward;
  const Index radius = w.radius;
  const Index forward = downward ? -1 : 1;
  // From this block to the first stage's next one.
  const Index dj = stage * radius;
  const Index dk = forward * (stage * radius + sweep.tiles.planes);
  if (sweep.stages() < 2 || block.hi[2] + dk <= 0 || block.lo[2] + dk >= w.points[2]) return {};
  const auto shifted = [&](const Field<Real>& field, Index j, Index k) -> const Real* {
    return &field(0, 0, 0) + (dj + j) * field.row_pitch + (dk + k) * field.plane_pitch;
  };
  const std::array all{shifted(w.bulk_modulus, -radius, -forward * radius),
                       shifted(w.velocity[1], 0, 0),
                       shifted(w.velocity[0], 0, 0),
                       shifted(w.pressure, 0, downward ? 1 - radius : radius),
                       shifted(w.velocity[2], 0, 0),
                       shifted(w.buoyancy, 0, downward ? 0 : 1)};
  const Index first = std::ssize(all) * stage / sweep.stages();
  const Index last = std::ssize(all) * (stage + 1) / sweep.stages();
  NextBlock<Real> share{.count = static_cast<int>(last - first)};
  std::copy(all.begin() + first, all.begin() + last, share.arrays.begin());
  return share;
}

}  // namespace ridgepoint::iwave
