// A block of particles is held as packs, and a stage is cut into passes over them, so that the
// core can overlap their long chains. A foot keeps the facet under it, and only those that have
// left theirs are searched for.
#include <bit>
#include <cstring>

#include "common/simd/math.hpp"
#include "common/simd/transpose.hpp"
#include "exercises/push/task.hpp"

namespace ridgepoint::xgc {
namespace {

using Pack = simd::Doubles;
constexpr int lanes = Pack::lanes;
constexpr int packs = 32 / lanes;

// One lane of a structure that is made of packs alone.
template <template <class> class Record>
RIDGEPOINT_INLINE Record<double> get(const Record<Pack>& all, int lane) {
  std::array<double, sizeof(Record<double>) / 8> numbers{};
  for (std::size_t m = 0; m < numbers.size(); ++m)
    std::memcpy(&numbers[m], reinterpret_cast<const char*>(&all) + 8 * (m * lanes + lane), 8);
  return std::bit_cast<Record<double>>(numbers);
}

template <template <class> class Record>
RIDGEPOINT_INLINE void put(Record<Pack>& all, int lane, const Record<double>& one) {
  const auto numbers = std::bit_cast<std::array<double, sizeof(one) / 8>>(one);
  for (std::size_t m = 0; m < numbers.size(); ++m)
    std::memcpy(reinterpret_cast<char*>(&all) + 8 * (m * lanes + lane), &numbers[m], 8);
}

/// A pack of feet, and what lies under them.
struct Feet {
  Foot<Pack> foot{};
  Facet<Pack> facet{};
  std::array<int, lanes> triangles{};
  unsigned stale = 0;  ///< a bit for each lane whose facet is no longer the right one

  RIDGEPOINT_INLINE void move(const Search& search, const Foot<Pack>& to) {
    const unsigned jumped = lanes_less(Pack(0), abs(to.plane - foot.plane));
    foot = to;
    const Weights<Pack> w = weights_in(facet.frame, to.r, to.z);
    const Pack limit(well_inside);
    const unsigned inside =
        lanes_less(limit, w.first) & lanes_less(limit, w.second) & lanes_less(limit, w.rest());
    stale = (jumped | ~inside) & ((1U << lanes) - 1);
    for (unsigned bits = stale; bits != 0; bits &= bits - 1) {
      const int lane = std::countr_zero(bits);
      const Foot<double> one = get(foot, lane);
      triangles[lane] = search.seed({one.r, one.z});
    }
  }

  RIDGEPOINT_INLINE void search(const Fields& fields) {
    for (unsigned bits = stale; bits != 0; bits &= bits - 1) {
      const int lane = std::countr_zero(bits);
      const Foot<double> one = get(foot, lane);
      triangles[lane] = fields.search.walk(triangles[lane], {one.r, one.z});
      if (triangles[lane] == no_triangle) continue;
      for (const int corner : fields.mesh.triangles[triangles[lane]].corners)
        simd::prefetch(fields.on_plane(one.plane) + corner);
    }
  }

  RIDGEPOINT_INLINE void gather(const Fields& fields) {
    for (unsigned bits = stale; bits != 0; bits &= bits - 1) {
      const int lane = std::countr_zero(bits);
      put(facet, lane, fields.facet(triangles[lane], get(foot, lane).plane));
    }
  }
};

/// A pack of particles, with all that one pass leaves for the next.
struct Group {
  State<Pack> start, at, end;
  Pack mu;
  Flux<Pack> psi;
  Toroidal<Pack> f;
  Line<Pack> line;
  std::array<Feet, 2> feet;

  /// Tables are read by whole records, which are then transposed.
  RIDGEPOINT_INLINE void look_up_flux(const Equilibrium& map) {
    const Cell<Pack> cell = cell_of(map, at.r, at.z);
    const auto numbers = integers(cell.number);
    psi = flux_in(map, cell, [&](int j) RIDGEPOINT_INLINE_LAMBDA {
      return simd::Transposer<double>::load<4>([&](int lane) RIDGEPOINT_INLINE_LAMBDA {
        return &map.cells[numbers[lane]].coefficients[4 * j];
      });
    });
  }

  RIDGEPOINT_INLINE void follow_lines(const Fields& fields) {
    const Equilibrium& map = fields.equilibrium;
    const Piece<Pack> piece = piece_of(map, psi.value);
    const auto numbers = integers(piece.number);
    const auto cubics = simd::Transposer<double>::load<4>(
        [&](int lane) RIDGEPOINT_INLINE_LAMBDA { return map.pieces[numbers[lane]].data(); });
    f = toroidal_in(map, cubics, piece.t);
    line = line_of(psi, f, at.r, fields.spacing);
  }

  RIDGEPOINT_INLINE void advance(const Fields& fields, int stage, double dt) {
    const Magnetic<Pack> magnetic = magnetic_of(psi, f, at.r);
    const Pack per_metre = magnetic.inverse_r * Pack(fields.planes_per_radian);
    const Vector<Pack> electric =
        electric_of(gradient_from(feet[0].facet, feet[0].foot, line),
                    gradient_from(feet[1].facet, feet[1].foot, line), line, per_metre);
    const State<Pack> rates = rates_of(magnetic, electric, at.v, mu, per_metre);
    end = moved(end, rates, stage_weights[stage] * dt);
    at = stage < 3 ? moved(start, rates, stage_reaches[stage] * dt) : end;
  }
};

using Block = std::array<Group, packs>;

void take_stage(const Fields& fields, Block& block, int stage, double dt) {
  for (Group& group : block) group.look_up_flux(fields.equilibrium);
  for (Group& group : block) group.follow_lines(fields);
  for (Group& group : block) {
    const State<Pack>& at = group.at;
    for (const int parity : {0, 1})
      group.feet[parity].move(fields.search, foot_of(group.line, at.r, at.turn, at.z, parity));
  }
  for (Group& group : block) {
    for (Feet& feet : group.feet) feet.search(fields);
  }
  for (Group& group : block) {
    for (Feet& feet : group.feet) feet.gather(fields);
  }
  for (Group& group : block) group.advance(fields, stage, dt);
}

/// A lost particle's lane goes on from where it was, and its results are dropped.
void meet_wall(const Search& search, Block& block, std::span<Particle> particles) {
  for (int p = 0; p < packs; ++p) {
    Group& group = block[p];
    const auto buckets = integers(search.bucket_number(group.end.r, group.end.z));
    for (int lane = 0, n = p * lanes; lane < lanes; ++lane, ++n) {
      if (search.is_inner(buckets[lane])) continue;
      const State<double> state = get(group.end, lane);
      if (search.find({state.r, state.z}) != no_triangle) continue;
      put(group.end, lane, get(group.start, lane));
      if (n >= std::ssize(particles) || particles[n].is_lost()) continue;
      particles[n].state = state;
      particles[n].lose();
    }
  }
}

void push_block(const Fields& fields, std::span<Particle> particles, double dt, Index subcycles) {
  Block block{};
  for (int p = 0; p < packs; ++p) {  // lanes without a particle get a copy of the last
    const auto members = simd::Transposer<double>::load<8>([&](int lane) {
      return &particles[std::min<Index>(p * lanes + lane, std::ssize(particles) - 1)].state.r;
    });
    block[p].end = {members[0], members[1], members[2], members[3]};
    block[p].mu = members[4];
  }
  for (Index cycle = 0; cycle < subcycles; ++cycle) {
    for (Group& group : block) group.start = group.at = group.end;
    for (int stage = 0; stage < 4; ++stage) take_stage(fields, block, stage, dt);
    meet_wall(fields.search, block, particles);
  }
  for (int n = 0; n < std::ssize(particles); ++n) {
    if (!particles[n].is_lost()) particles[n].state = get(block[n / lanes].end, n % lanes);
  }
}

}  // namespace

const bool wants_sorted_particles = true;

void push_particles(const Fields& fields, std::span<Particle> particles, double dt,
                    Index subcycles) {
  while (!particles.empty()) {
    const std::size_t count = std::min<std::size_t>(packs * lanes, particles.size());
    push_block(fields, particles.first(count), dt, subcycles);
    particles = particles.subspan(count);
  }
}

}  // namespace ridgepoint::xgc
