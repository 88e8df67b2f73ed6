// The SIMD variants take a tile's particles a block at a time. The block is transposed into packs,
// goes through gather, push and deposit while it is in L1, and is put back. Each stage is a short
// loop of its own, so that the processor overlaps the long chains of successive packs.
#pragma once

#include "common/simd/pack.hpp"
#include "miniapps/pic_deposit/kernels/visit.hpp"

namespace ridgepoint::pic {

template <class T>
inline constexpr int lanes = simd::native_lanes<T>;

inline constexpr int block_capacity = 128;

/// One number for each particle of a block.
template <class T>
struct alignas(simd::cache_line_bytes) Column {
  std::array<T, block_capacity> values;

  [[nodiscard]] RIDGEPOINT_INLINE simd::Pack<T> pack(int first) const {
    return simd::Pack<T>::load(&values[first]);
  }
  RIDGEPOINT_INLINE void put(int first, const simd::Pack<T>& pack) { pack.store(&values[first]); }
};

template <class T>
RIDGEPOINT_INLINE Vector<simd::Pack<T>> packs_of(const Vector<Column<T>>& columns, int first) {
  return {columns[0].pack(first), columns[1].pack(first), columns[2].pack(first)};
}

enum class Turn { gather, kick, move, deposit };

/// Software prefetch of a later block's particles. Each stage asks for a quarter of them, a few in
/// each turn of its loop: the core stalls if it has too many lines on their way at once.
template <class T>
struct Lookahead {
  const Particle<T>* particles = nullptr;
  const Slot* slots = nullptr;  ///< none for no prefetch

  /// At the pack that starts at `first`.
  RIDGEPOINT_INLINE void ask(int first, Turn turn) const {
    const int quarter = static_cast<int>(turn);
    for (int lane = quarter * lanes<T> / 4; slots != nullptr && lane < (quarter + 1) * lanes<T> / 4;
         ++lane)
      simd::prefetch_far(particles + slots[first + lane]);
  }
};

/// Moves from one offset to another in the same home cell: all that a deposit needs.
template <class T>
struct Moves {
  int count = 0;
  std::array<Cell, block_capacity> cells;
  Vector<Column<T>> from;
  Vector<Column<T>> to;
  Column<T> charge;
  Lookahead<T> ahead;

  /// For binned moves: where those of the cell at `first` end, after at most so many packs.
  [[nodiscard]] RIDGEPOINT_INLINE int end_of_cell(int first, int most_packs) const {
    const int last = std::min(count, first + most_packs * lanes<T>);
    int end = first + lanes<T>;
    while (end < last && cells[end] == cells[first]) end += lanes<T>;
    return end;
  }
};

template <class T>
struct Block {
  const Slot* slots = nullptr;  ///< of its particles; whole packs
  Moves<T> moves;
  Vector<Column<T>> momentum;
  Column<T> response;
  std::array<Column<T>, field_components> gathered;
};

/// The stages in which the variants differ.
template <class T>
struct Pipeline {
  /// Every pack has one home cell. Only its first lane's is then in Moves::cells.
  bool binned = false;
  bool prefetch = false;
  void (*gather)(const Visit<T>& visit, Block<T>& block) = nullptr;
  /// Those that leave their cell have no charge here. They are collected for a wider footprint.
  void (*deposit)(const Visit<T>& visit, const Moves<T>& moves) = nullptr;
};

/// Past their last pack, lists of slots have so many more valid ones, to prefetch.
inline constexpr Index slots_of_lookahead = 2 * Index{block_capacity};

/// For the particles in `slots`, which fill whole packs; without that list, for all in their order.
template <class T>
void run_pipeline(const Visit<T>& visit, const Pipeline<T>& pipeline, const Slot* slots = nullptr,
                  Index count = 0);

// Lanes are the components of a node, so it does not matter where the particles are.
template <class T>
void gather_by_nodes(const Visit<T>& visit, Block<T>& block);
template <class T, bool crossing>
void deposit_by_nodes(const Visit<T>& visit, const Moves<T>& moves);

// Lanes are particles of one cell.
template <class T>
void gather_by_cells(const Visit<T>& visit, Block<T>& block);
template <class T>
void deposit_by_cells(const Visit<T>& visit, const Moves<T>& moves);

}  // namespace ridgepoint::pic
