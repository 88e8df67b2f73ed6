// The list of variants. Each adds itself from its own source file, which may lie outside the tree.
#pragma once

#include <string>
#include <type_traits>

#include "common/base/registry.hpp"
#include "common/parallel/device.hpp"
#include "miniapps/pic_deposit/kernels/visit.hpp"

namespace ridgepoint::pic {

/// What a variant's need of scratch memory may depend on.
struct Load {
  int order = 1;
  Index particles = 0;
  Index nodes = 0;
  Index number_bytes = 0;
};

/// Under so many particles in a cell, a tile is *sparse*.
inline constexpr Index sparse_limit = 4;

/// Where a variant's kernels run, and so where all that a Visit points to lies.
enum class Place { host, device, either };

struct Variant {
  std::string name;
  std::string description;
  int rung = 100;             ///< its place in the list
  Place place = Place::host;  ///< on the device there are no tiles
  /// Threads visit different tiles at the same time. Without tiles there is one visit to the whole
  /// subdomain, and the kernel has to bring its own threads.
  bool tiled = true;
  bool sorted = false;  ///< a tile's particles are put in the order of their cells now and then
  /// A tile with few particles in a cell is visited without grids of its own, as copying and
  /// summing those would take longer than the push. The kernel must list its movers, and gets no
  /// scratch.
  bool in_place = false;
  bool vectorised = true;  ///< for the models
  Index (*scratch_bytes)(const Load& load) = nullptr;
  void (*in_single)(const Visit<float>& visit) = nullptr;
  void (*in_double)(const Visit<double>& visit) = nullptr;

  [[nodiscard]] bool runs_on_device() const {
    return place == Place::device || (place == Place::either && memory_is_separate());
  }

  void run(const Visit<float>& visit) const { in_single(visit); }
  void run(const Visit<double>& visit) const { in_double(visit); }
};

/// The variant that `tuned` stands for on a CPU.
inline constexpr const char* tuned_variant = "adaptive";

inline const std::vector<Variant>& variants() { return Registry<Variant>::all(); }
inline const Variant& find_variant(std::string_view name) { return Registry<Variant>::find(name); }

/// Returns true, so that a constant's initialiser can call it before main().
inline bool register_variant(Variant variant) { return Registry<Variant>::add(std::move(variant)); }

}  // namespace ridgepoint::pic
