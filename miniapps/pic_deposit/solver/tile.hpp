// A tile: a box of cells, with the particles whose homes they are.
#pragma once

#include <limits>
#include <utility>
#include <vector>

#include "common/base/error.hpp"
#include "common/parallel/huge_pages.hpp"
#include "common/simd/width.hpp"
#include "miniapps/pic_deposit/exchange/migrant.hpp"
#include "miniapps/pic_deposit/setup/partition.hpp"

namespace ridgepoint::pic {

/// Memory on a cache line, which grows as it is asked for and then loses what it held.
class Scratch {
 public:
  template <class T = std::byte>
  T* take(Index count) {
    const auto lines = static_cast<std::size_t>(divide_up(count * Index{sizeof(T)}, sizeof(Line)));
    if (lines > lines_.size()) {
      lines_ = std::vector<Line>();
      lines_.resize(lines + (used_ ? lines / 16 : 0));
      used_ = true;
    }
    return reinterpret_cast<T*>(lines_.data());
  }

 private:
  struct alignas(simd::cache_line_bytes) Line {
    std::array<std::byte, simd::cache_line_bytes> bytes;
  };
  std::vector<Line> lines_;
  bool used_ = false;
};

template <class T>
struct Tile {
  Box box;
  int lender = 0;  ///< the rank whose subdomain it lies in
  int number = 0;  ///< among that rank's tiles
  // One item for each particle.
  std::vector<Particle<T>> particles;
  std::vector<Cell> cells;
  std::vector<std::uint16_t> species;

  Scratch sources;           ///< its own guarded grid, which it has only while it has particles
  bool has_sources = false;  ///< whether the last deposit has filled that
  std::array<std::vector<Migrant<T>>, directions.size()> leavers;  ///< by direction
  std::vector<Migrant<T>> from_other_ranks;
  Index arrivals = 0;              ///< its last particles, which have just been admitted
  const T* lent_fields = nullptr;  ///< if it is another rank's

  [[nodiscard]] Index size() const { return std::ssize(particles); }

  /// For so many more particles and a kernel's blank one. The arrays keep close to their contents,
  /// so that memory follows the particles as they move about.
  void make_room(Index more) {
    const Index needed = size() + more + 1;
    const auto capacity = static_cast<Index>(particles.capacity());
    if (needed <= capacity && capacity <= needed + needed / 4 + 64) return;
    if (needed > std::numeric_limits<std::int32_t>::max() / 2)
      throw failure("{} particles are too many for one tile; use more ranks or smaller tiles",
                    needed);
    const Index room = needed == 1 ? 1 : needed + needed / 16 + 16;
    move_to_room(particles, room);
    move_to_room(cells, room);
    move_to_room(species, room);
  }

  void add(const Particle<T>& particle, Index cell, Index kind) {
    particles.push_back(particle);
    cells.push_back(static_cast<Cell>(cell));
    species.push_back(static_cast<std::uint16_t>(kind));
  }

  /// Its sources, of so many numbers, which are cleared unless the last deposit has filled them.
  T* sources_or_zeros(Index numbers) {
    T* const values = sources.take<T>(numbers);
    if (!std::exchange(has_sources, true)) std::fill_n(values, numbers, T{0});
    return values;
  }

  void swap(Index a, Index b) {
    std::swap(particles[a], particles[b]);
    std::swap(cells[a], cells[b]);
    std::swap(species[a], species[b]);
  }

  /// With its cell in the whole stored grid.
  [[nodiscard]] Migrant<T> as_migrant(const Partition& partition, Index n) const {
    const Index3 at = partition.tile_lattice.point(cells[n]);
    return Migrant<T>::of(
        particles[n],
        wrapped({box.lo[0] + at[0], box.lo[1] + at[1], box.lo[2] + at[2]}, partition.ranks.points),
        species[n]);
  }

  /// The last particle takes its place.
  void remove(Index n) {
    particles[n] = particles.back(), particles.pop_back();
    cells[n] = cells.back(), cells.pop_back();
    species[n] = species.back(), species.pop_back();
  }

 private:
  template <class Item>
  static void move_to_room(std::vector<Item>& items, Index room) {
    std::vector<Item> moved;
    moved.reserve(room);
    ask_for_huge_pages(moved.data(), room * Index{sizeof(Item)});
    moved.assign(items.begin(), items.end());
    items = std::move(moved);
  }
};

}  // namespace ridgepoint::pic
