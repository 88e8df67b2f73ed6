#include "miniapps/iwave_asg/kernels/ghost_zone.hpp"

#include <cstring>

#include "common/simd/pack.hpp"
#include "miniapps/iwave_asg/kernels/physics.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"
#include "miniapps/iwave_asg/kernels/wavefield.hpp"

namespace ridgepoint::iwave {
namespace {

/// The constants of the velocity's update along one axis, and that update.
template <int radius, class Real>
struct GhostUpdate {
  using Pack = simd::Pack<Real>;

  Kokkos::Array<Real, largest_radius> ratio;
  Real scale;

  template <class Samples>
  RIDGEPOINT_INLINE void operator()(Real* velocity, const Real* buoyancy, Index stride,
                                    Samples pressure) const {
    next_velocity(Pack::load(velocity), Pack::load(buoyancy), Pack::load(buoyancy + stride),
                  Pack(scale), staggered_difference<radius>(ratio, pressure))
        .store(velocity);
  }
};

/// The stencil runs along the row, so the message goes into the halo. The ghosts share cache
/// lines with the block's velocities, so they are updated after the block, when those lines are in
/// the cache. A vector has more lanes than there are ghosts, and nothing reads the others.
template <int radius, class Real>
void across_x(const Wavefield<Real>& w, const GhostZone<Real>& zone) {
  using Pack = simd::Pack<Real>;
  const GhostUpdate<radius, Real> update{w.ratio, w.gradient[0].scale};
  const auto [axis, box, message, after_block] = zone;
  const GridSpan<Real> p = w.pressure.span();
  const GridSpan<Real> v = w.velocity[0].span();
  const GridSpan<Real> b = w.buoyancy.span();
  constexpr Index width = round_up(radius, Pack::lanes);
  const Index first = box.lo[0] < 0 ? -width : box.lo[0];
  for (Index k = box.lo[2]; k < box.hi[2]; ++k) {
    for (Index j = box.lo[1]; j < box.hi[1] && !after_block; ++j) {
      std::memcpy(&p(box.lo[0], j, k), &message(0, j - box.lo[1], k - box.lo[2]),
                  ghost_zone_depth(radius) * sizeof(Real));
    }
    for (Index j = box.lo[1]; j < box.hi[1] && after_block; ++j) {
      for (Index i = first; i < first + width; i += Pack::lanes) {
        update(&v(i, j, k), &b(i, j, k), 1,
               [&](int m) RIDGEPOINT_INLINE_LAMBDA { return Pack::load(&p(i + m, j, k)); });
      }
    }
  }
}

/// Each pack of the pressure is loaded once, from the message or the subdomain, and serves all the
/// ghosts in its column. Only the layers that the subdomain's own points need go into the halo.
template <int radius, bool high, class Real>
void across_rows(const Wavefield<Real>& w, const GhostZone<Real>& zone) {
  using Pack = simd::Pack<Real>;
  constexpr int depth = ghost_zone_depth(radius);
  constexpr int ghosts = high ? radius - 1 : radius;
  constexpr int first = high ? -ghosts : 0;  // the first sample, in layers from the zone's corner
  constexpr int first_ghost = high ? 0 : radius - 1;
  constexpr Index line = simd::cache_line_bytes / sizeof(Real);
  constexpr Index lines_ahead = 2;
  const int axis = zone.axis;
  const GhostUpdate<radius, Real> update{w.ratio, w.gradient[axis].scale};
  const Index stride = axis == 1 ? w.pressure.row_pitch : w.pressure.plane_pitch;
  const Index message_stride = axis == 1 ? zone.pressure.row_pitch : zone.pressure.plane_pitch;
  const Index length = zone.box.extent(0);
  const Box corners = zone.box.with(0, 0, 1).with(axis, zone.box.lo[axis], zone.box.lo[axis] + 1);
  for_each_point(corners, [&](const Index3& at) {
    const Real* const message = &zone.pressure(0, at[1] - corners.lo[1], at[2] - corners.lo[2]);
    Real* const p = &w.pressure.span()(at);
    Real* const v = &w.velocity[axis].span()(at) + first_ghost * stride;
    const Real* const b = &w.buoyancy.span()(at) + first_ghost * stride;
    for (Index i = 0; i < length; i += Pack::lanes) {
      // There are too many streams for the hardware's prefetcher.
      if (const Index ahead = i + lines_ahead * line; i % line == 0) {
#pragma GCC unroll 12
        for (int layer = 0; layer < depth; ++layer) {
          simd::prefetch(message + ahead + layer * message_stride);
          if (high == (layer < radius)) simd::prefetch(p + ahead + layer * stride);
          if (layer <= ghosts) simd::prefetch(b + ahead + layer * stride);
          if (layer < ghosts) simd::prefetch(v + ahead + layer * stride);
        }
      }
      std::array<Pack, depth + ghosts> samples;
#pragma GCC unroll 18
      for (int layer = first; layer < first + depth + ghosts; ++layer) {
        const bool sent = 0 <= layer && layer < depth;
        const Pack sample = samples[layer - first] =
            Pack::load(sent ? message + i + layer * message_stride : p + i + layer * stride);
        if (sent && high == (layer < radius)) sample.store(p + i + layer * stride);
      }
#pragma GCC unroll 6
      for (int n = 0; n < ghosts; ++n) {
        update(v + i + n * stride, b + i + n * stride, stride,
               [&](int m) RIDGEPOINT_INLINE_LAMBDA { return samples[n + radius - 1 + m]; });
      }
    }
  });
}

}  // namespace

template <class Real>
void update_ghosts(const Wavefield<Real>& w, const GhostZone<Real>& zone) {
  specialise_radius(w.radius, [&]<int radius> {
    if (zone.axis == 0) return across_x<radius>(w, zone);
    if (zone.after_block) return;
    if (zone.box.lo[zone.axis] < 0) return across_rows<radius, false>(w, zone);
    across_rows<radius, true>(w, zone);
  });
}

/// Nothing on this core reads the message, so whole rows are written with non-temporal stores.
template <class Real>
void pack_edge(const Wavefield<Real>& w, int axis, const Box& edge, const GridSpan<Real>& message) {
  const GridSpan<Real> p = w.pressure.span();
  const auto for_each_row = [&](auto copy) {
    for (Index k = 0; k < edge.extent(2); ++k) {
      for (Index j = 0; j < edge.extent(1); ++j)
        copy(&p(edge.lo[0], edge.lo[1] + j, edge.lo[2] + k), &message(0, j, k));
    }
  };
  if (axis == 0) {
    return specialise_radius(w.radius, [&]<int radius> {
      for_each_row([](const Real* from, Real* to) {
        std::memcpy(to, from, ghost_zone_depth(radius) * sizeof(Real));
      });
    });
  }
  using Pack = simd::Pack<Real>;
  for_each_row([length = edge.extent(0)](const Real* from, Real* to) {
    for (Index i = 0; i < length; i += Pack::lanes) Pack::load(from + i).stream(to + i);
  });
  simd::finish_streaming();
}

template void pack_edge(const Wavefield<float>&, int, const Box&, const GridSpan<float>&);
template void pack_edge(const Wavefield<double>&, int, const Box&, const GridSpan<double>&);
template void update_ghosts(const Wavefield<float>&, const GhostZone<float>&);
template void update_ghosts(const Wavefield<double>&, const GhostZone<double>&);

}  // namespace ridgepoint::iwave
