// An elastic step takes 18 derivatives of nine fields. One loop for all of them would read over a
// hundred rows at once, which neither the registers nor the caches' prefetchers can follow. So each
// update has a loop of its own, which goes through a block two planes at a time and prefetches what
// it will need. The blocks follow each other in the same wavefront as the acoustic ones do.
#include "miniapps/iwave_asg/kernels/schedules.hpp"
#include "miniapps/iwave_asg/kernels/system/pack_term.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"

namespace ridgepoint::iwave {
namespace {

/// Terms come by rising axis. So the only term may have any, and the second of two has y or z.
constexpr unsigned axes_of_term(int n, int terms) {
  return n < terms ? ((1U << (4 - terms)) - 1) << n : 1U;
}

template <int radius, class Kind, class Real>
class UpdatePass {
  using Pack = simd::Pack<Real>;
  static constexpr Index line = simd::cache_line_bytes / sizeof(Real);

 public:
  /// The strip has one or two planes.
  [[gnu::noinline]] static void run(const Update<Real>& update, const Box& strip) {
    const Update<Real> u = update;  // which no store can then change
    UpdatePass pass(u, strip);
    for (Index j = strip.lo[1]; j < strip.hi[1]; ++j) pass.update_rows(strip.with(1, j, j + 1));
  }

 private:
  RIDGEPOINT_INLINE UpdatePass(const Update<Real>& u, const Box& strip)
      : u_(u),
        rows_(u.row_pitch),
        planes_(u.plane_pitch),
        first_(u.terms[0]),
        second_(u.terms[1]),
        third_(u.terms[2]),
        has_two_planes_(strip.extent(2) == 2),
        on_surface_(u.has_surface && strip.lo[2] == 0) {}

  template <class Visit>
  RIDGEPOINT_INLINE void for_each_term(Visit visit) {
    visit(first_, 0);
    if constexpr (Kind::terms > 1) visit(second_, 1);
    if constexpr (Kind::terms > 2) visit(third_, 2);
  }

  RIDGEPOINT_INLINE void update_rows(const Box& rows) {
    Box plain = rows;
    for_each_term([&](auto& term, int /*n*/)
                      RIDGEPOINT_INLINE_LAMBDA { plain = intersect(plain, term.start(u_, rows)); });
    const Index first = u_.offset(0, rows.lo[1], rows.lo[2]);
    for (Index i = rows.lo[0]; i < rows.hi[0]; i += Pack::lanes) {
      const Index at = simd::opaque(first + i);
      std::array<simd::Bundle<Real, 2>, 3> d;
      for_each_term([&](auto& term, int n) RIDGEPOINT_INLINE_LAMBDA {
        d[n] = term.plain(u_.ratio, rows_, planes_, at);
      });
      if (i < plain.lo[0] || i >= plain.hi[0])
        for_each_term([&](auto& term, int n) RIDGEPOINT_INLINE_LAMBDA { term.amend(d[n], i); });
      const auto apply = [&](int plane, Index place, bool on_surface) RIDGEPOINT_INLINE_LAMBDA {
        std::array<Pack, 3> own{};
        for (int n = 0; n < Kind::terms; ++n) own[n] = d[n].packs[plane];
        Laws<Pack, Real>(u_, place).template apply<Kind>(own, on_surface);
      };
      apply(0, at, on_surface_);
      if (has_two_planes_) apply(1, simd::opaque(at + u_.plane_pitch), false);
      if (Pack::lanes == line || i % line == 0) prefetch(at + 5 * line);
    }
  }

  /// A whole row of each stream would push the loop's own data out of L1, so it looks only a few
  /// lines ahead.
  RIDGEPOINT_INLINE void prefetch(Index at) {
    const auto ask = [&](const Real* first)
                         RIDGEPOINT_INLINE_LAMBDA { planes_.template prefetch<2>(first); };
    for_each_term([&](auto& term, int /*n*/) RIDGEPOINT_INLINE_LAMBDA { ask(term.newest(at)); });
    for (int n = 0; n < targets_of(Kind::law); ++n) {
      ask(u_.targets[n] + at);
      for (int l = 0; Kind::law != Law::momentum && l < u_.relaxation.mechanisms; ++l)
        ask(u_.relaxation.memory[n][l] + at);
    }
    if (Kind::law == Law::momentum) ask(u_.buoyancy.values + at);
    if (Kind::law == Law::pressure || Kind::law == Law::normal_stress) ask(u_.modulus + at);
    if (Kind::law == Law::shear_stress || Kind::law == Law::normal_stress)
      ask(u_.shear_compliance.values + at);
  }

  const Update<Real>& u_;
  simd::Pitch<Real> rows_;
  simd::Pitch<Real> planes_;
  PackTerm<radius, axes_of_term(0, Kind::terms), Real> first_;
  PackTerm<radius, axes_of_term(1, Kind::terms), Real> second_;
  PackTerm<radius, axes_of_term(2, Kind::terms), Real> third_;
  bool has_two_planes_;
  bool on_surface_;
};

template <class Real>
void apply_sponge(const Update<Real>& u, const Box& row, Real* field) {
  using Pack = simd::Pack<Real>;
  const Real across = u.sponge[1][row.lo[1]] * u.sponge[2][row.lo[2]];
  const auto damp = [&](const Box& part) {
    for (Index i = part.lo[0]; i < part.hi[0]; i += Pack::lanes)
      (Pack::load(field + i) * (Pack::load(u.sponge[0] + i) * Pack(across))).store(field + i);
  };
  if (across != 1) return damp(row);
  damp(row.clipped(0, 0, u.sponge_in_x.low_end));
  damp(row.clipped(0, u.sponge_in_x.high_begin, row.hi[0]));
}

/// A row's last pack may hang over its end, which saves a remainder loop. That is undone here.
template <class Real>
void finish_strip(const Update<Real>& u, const Box& strip) {
  const Index overhang = round_up(strip.hi[0], simd::native_lanes<Real>) - strip.hi[0];
  if (overhang == 0 && u.sponge[0] == nullptr) return;
  for_each_point(strip.with(0, 0, 1), [&](const Index3& at) {
    for (int n = 0; n < targets_of(u.law); ++n) {
      Real* const field = u.targets[n] + u.offset(0, at[1], at[2]);
      if (u.sponge[0] != nullptr)
        apply_sponge(u, strip.with(1, at[1], at[1] + 1).with(2, at[2], at[2] + 1), field);
      std::fill_n(field + strip.hi[0], overhang, Real{});
    }
  });
}

template <class Real>
void update_block(const Update<Real>& u, const Box& block) {
  specialise_radius(u.radius, [&]<int radius> {
    specialise_law(u, [&]<class Kind>(Kind /*kind*/) {
      for (Index k = block.lo[2]; k < block.hi[2]; k += 2) {
        UpdatePass<radius, Kind, Real>::run(u, block.clipped(2, k, k + 2));
        finish_strip(u, block.clipped(2, k, k + 2));
      }
    });
  });
}

}  // namespace

template <class Real>
void sweep_by_packs(const System<Real>& system, const Sweep& sweep) {
  as_wavefront(sweep, system.reach, [&](Index stage, const Box& block, Heading /*heading*/) {
    for (const Update<Real>& update : system.updates(sweep.half(stage)))
      update_block(update, block);
  });
}

template void sweep_by_packs(const System<float>&, const Sweep&);
template void sweep_by_packs(const System<double>&, const Sweep&);

}  // namespace ridgepoint::iwave
