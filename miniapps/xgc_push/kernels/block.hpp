// A block of particles that stays in L1 for all its sub-cycles.
//
// One particle's stage is a long chain of lookups, divisions and searches, each waiting for the
// last. Here a stage is cut into passes over the block's packs. The packs of a pass do not depend
// on each other, so the core overlaps them; and all branches are in the one pass that searches.
#pragma once

#include "miniapps/xgc_push/kernels/feet.hpp"
#include "miniapps/xgc_push/kernels/motion.hpp"
#include "miniapps/xgc_push/kernels/variant.hpp"

// A pass is a function by itself, with all the registers and a line in the profile. `noinline` is
// not enough for GCC 12, which can take a loop's stores for dead when it looks into the callee.
#if __has_attribute(noipa)
#define RIDGEPOINT_PASS [[gnu::noipa]]
#else
#define RIDGEPOINT_PASS [[gnu::noinline]]
#endif

namespace ridgepoint::xgc {

inline constexpr int particles_in_a_block = 32;

template <Layout layout, Finding finding>
class Block {
 public:
  /// Lanes without a particle get a copy of the last one.
  Block(const Push& push, std::span<Particle> particles)
      : push_(push),
        fields_(push.fields),
        particles_(particles),
        packs_(static_cast<int>(divide_up(std::ssize(particles), lanes))) {
    for (int p = 0; p < packs_; ++p) {
      const auto source = [&](int lane) -> const Particle& {
        return particles[std::min<Index>(p * lanes + lane, std::ssize(particles) - 1)];
      };
      for (int lane = 0; lane < lanes; ++lane) start_[p].set_one(lane, source(lane).state);
      mu_[p] = gather([&](int lane) { return source(lane).mu; });
    }
  }

  void run() {
    at_ = start_;
    for (Index cycle = 0; cycle < push_.subcycles; ++cycle) {
      for (int stage = 0; stage < 4; ++stage) {
        find_cells();
        look_up_flux();
        look_up_toroidal();
        follow_lines();
        move_feet();
        // The magnetic field is worked out in two halves, while the feet's prefetches arrive.
        feet_.list_stale(fields_, 2 * packs_);
        find_magnetic(0, packs_ / 2);
        feet_.find_triangles(fields_);
        find_magnetic(packs_ / 2, packs_);
        feet_.gather_facets(fields_);
        find_electric();
        advance(stage);
      }
      meet_wall();
    }
    for (int n = 0; n < std::ssize(particles_); ++n) {
      if (!particles_[n].is_lost()) particles_[n].state = start_[n / lanes].one(n % lanes);
    }
  }

 private:
  static constexpr int most_packs = particles_in_a_block / lanes;
  template <class T>
  using Each = std::array<T, most_packs>;

  RIDGEPOINT_PASS void find_cells() {
    for (int p = 0; p < packs_; ++p) {
      const State<Pack> at = at_[p].all();
      cell_[p] = cell_of(fields_.equilibrium, at.r, at.z);
      entry_[p] = integers(cell_[p].number);
    }
  }

  RIDGEPOINT_PASS void look_up_flux() {
    const Equilibrium& map = fields_.equilibrium;
    const Bicubic* const cells = map.cells.data();
    for (int p = 0; p < packs_; ++p) {
      flux_[p] = flux_in(map, cell_[p], [&](int j) RIDGEPOINT_INLINE_LAMBDA {
        return look_up<layout>([&](int lane) RIDGEPOINT_INLINE_LAMBDA {
          return &cells[entry_[p][lane]].coefficients[4 * j];
        });
      });
      const Piece<Pack> piece = piece_of(map, flux_[p].value);
      in_piece_[p] = piece.t;
      entry_[p] = integers(piece.number);
    }
  }

  RIDGEPOINT_PASS void look_up_toroidal() {
    const Equilibrium& map = fields_.equilibrium;
    for (int p = 0; p < packs_; ++p) {
      const auto piece = look_up<layout>(
          [&](int lane) RIDGEPOINT_INLINE_LAMBDA { return map.pieces[entry_[p][lane]].data(); });
      toroidal_[p] = toroidal_in(map, piece, in_piece_[p]);
    }
  }

  RIDGEPOINT_PASS void follow_lines() {
    for (int p = 0; p < packs_; ++p)
      line_[p] = line_of(flux_[p], toroidal_[p], at_[p].all().r, fields_.spacing);
  }

  RIDGEPOINT_PASS void move_feet() {
    for (int p = 0; p < packs_; ++p) {
      const State<Pack>& at = at_[p].all();
      feet_.move(2 * p, foot_of(line_[p], at.r, at.turn, at.z, 0));
      feet_.move(2 * p + 1, foot_of(line_[p], at.r, at.turn, at.z, 1));
    }
  }

  RIDGEPOINT_PASS void find_magnetic(int first, int end) {
    for (int p = first; p < end; ++p)
      magnetic_[p] = magnetic_of(flux_[p], toroidal_[p], at_[p].all().r);
  }

  RIDGEPOINT_PASS void find_electric() {
    for (int p = 0; p < packs_; ++p) {
      const auto gradient = [&](int set) RIDGEPOINT_INLINE_LAMBDA {
        return gradient_from(feet_.facet(set), feet_.foot(set), line_[p]);
      };
      per_metre_[p] = magnetic_[p].inverse_r * Pack(fields_.planes_per_radian);
      electric_[p] = electric_of(gradient(2 * p), gradient(2 * p + 1), line_[p], per_metre_[p]);
    }
  }

  RIDGEPOINT_PASS void advance(int stage) {
    for (int p = 0; p < packs_; ++p) {
      const State<Pack> rates =
          rates_of(magnetic_[p], electric_[p], at_[p].all().v, mu_[p], per_metre_[p]);
      const State<Pack> start = start_[p].all();
      const State<Pack> end =
          moved(stage == 0 ? start : end_[p].all(), rates, stage_weights[stage] * push_.dt);
      end_[p].set_all(end);
      at_[p].set_all(stage < 3 ? moved(start, rates, stage_reaches[stage] * push_.dt) : end);
    }
  }

  /// A lost particle's lane goes on from where it was, and its results are dropped.
  RIDGEPOINT_PASS void meet_wall() {
    const Search& search = fields_.search;
    for (int p = 0; p < packs_; ++p) {
      const State<Pack> all = at_[p].all();
      entry_[p] = integers(search.bucket_number(all.r, all.z));
    }
    for (int p = 0; p < packs_; ++p) {
      for (int lane = 0; lane < lanes; ++lane) {
        if (finding != Finding::buckets && search.is_inner(entry_[p][lane])) continue;
        const State<double> state = at_[p].one(lane);
        if (search.find({state.r, state.z}) != no_triangle) continue;
        at_[p].set_one(lane, start_[p].one(lane));
        const int n = p * lanes + lane;
        if (n >= std::ssize(particles_) || particles_[n].is_lost()) continue;
        particles_[n].state = state;
        particles_[n].lose();
      }
      start_[p] = at_[p];
    }
  }

  const Push& push_;
  const Fields& fields_;
  std::span<Particle> particles_;
  int packs_;
  Each<Lanes<State, layout>> start_{};  ///< of the step
  Each<Lanes<State, layout>> at_;       ///< where the stage looks
  Each<Lanes<State, layout>> end_;      ///< the sum so far
  Each<Pack> mu_;
  Each<std::array<int, lanes>> entry_;  ///< in the table that the next pass reads
  Each<Cell<Pack>> cell_;
  Each<Flux<Pack>> flux_;
  Each<Pack> in_piece_, per_metre_;
  Each<Toroidal<Pack>> toroidal_;
  Each<Vector<Pack>> electric_;
  Each<Magnetic<Pack>> magnetic_;
  Each<Line<Pack>> line_;
  Feet<2 * most_packs, layout, finding> feet_;
};

template <Layout layout, Finding finding>
void push_blocks(const Push& push, std::span<Particle> particles) {
  for (std::size_t first = 0; first < particles.size(); first += particles_in_a_block) {
    const auto count = std::min<std::size_t>(particles_in_a_block, particles.size() - first);
    Block<layout, finding>(push, particles.subspan(first, count)).run();
  }
}

}  // namespace ridgepoint::xgc
