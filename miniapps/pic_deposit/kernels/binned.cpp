// Particles anywhere cost a load and a store for each node that each of them touches. Here they are
// listed by cell in every step, so that a pack shares its nodes, and a cell's terms are summed in
// lanes. Only the few that leave their cell are deposited one by one.
#include "miniapps/pic_deposit/kernels/bins.hpp"
#include "miniapps/pic_deposit/kernels/block.hpp"
#include "miniapps/pic_deposit/kernels/variant.hpp"

namespace ridgepoint::pic {
namespace {

struct Method {
  bool prefetch;
  bool adapt;  ///< a tile whose bins would be mostly blanks goes by nodes
};

/// Bins pay if they are at most so many times as long as the particles are many.
constexpr double longest_bins = 2;

template <class T, Method method>
void binned(const Visit<T>& visit) {
  const Pipeline<T> by_nodes{.prefetch = method.prefetch,
                             .gather = gather_by_nodes<T>,
                             .deposit = deposit_by_nodes<T, false>};
  if (visit.in_place) return run_pipeline(visit, by_nodes);
  const std::span<const Cell> cells(visit.cells, visit.count);
  const std::span counts(reinterpret_cast<std::uint32_t*>(visit.scratch), visit.lattice.size);
  const Index length = count_cells(cells, counts, lanes<T>);
  if (method.adapt && length > longest_bins * visit.count) return run_pipeline(visit, by_nodes);
  Slot* const slots = counts.data() + counts.size();
  fill_bins(cells, counts, lanes<T>, slots);
  std::fill_n(slots + length, slots_of_lookahead, static_cast<Slot>(visit.count));
  run_pipeline<T>(visit,
                  {.binned = true,
                   .prefetch = method.prefetch,
                   .gather = gather_by_cells<T>,
                   .deposit = deposit_by_cells<T>},
                  slots, length);
}

Index bins_bytes(const Load& load) {
  const Index blanks =
      std::min(load.nodes, load.particles) * simd::native_bytes / load.number_bytes;
  return (load.nodes + load.particles + blanks + slots_of_lookahead) * Index{sizeof(Slot)};
}

template <Method method>
bool register_binned(const char* name, const char* description, int rung) {
  return register_variant({.name = name,
                           .description = description,
                           .rung = rung,
                           .sorted = true,
                           .in_place = method.adapt,
                           .scratch_bytes = bins_bytes,
                           .in_single = binned<float, method>,
                           .in_double = binned<double, method>});
}

const std::array registered{
    register_binned<Method{false, false}>(
        "binned", "bins the particles by cell in every step, and fuses gather, push and deposit",
        40),
    register_binned<Method{true, false}>("prefetched",
                                         "adds software prefetch of the next particles", 50),
    register_binned<Method{true, true}>(
        "adaptive",
        "skips the binning and the local grids in tiles that have few particles per cell", 60)};

}  // namespace
}  // namespace ridgepoint::pic
