// The list of variants. Each adds itself from its own source file, which may lie outside the tree.
#pragma once

#include <span>
#include <string>

#include "common/base/registry.hpp"
#include "miniapps/xgc_push/kernels/fields.hpp"
#include "miniapps/xgc_push/kernels/particle.hpp"

namespace ridgepoint::xgc {

struct Push {
  const Fields& fields;
  double dt = 0;
  Index subcycles = 0;
};

/// The same on the device, where a kernel takes a copy of it.
struct DevicePush {
  DeviceFields fields;
  double dt = 0;
  Index subcycles = 0;
};

/// It has a `push`, a `launch` or both.
struct Variant {
  std::string name;
  std::string description;
  int rung = 100;          ///< its place in the list
  bool sorted = false;     ///< the particles are put in the order of their triangles before a push
  bool vectorised = true;  ///< for the models
  /// Takes the sub-cycles' steps, and loses the particles that leave the mesh. Threads call it at
  /// the same time, each with particles of its own.
  void (*push)(const Push& push, std::span<Particle> particles) = nullptr;
  /// Does that for all the particles at once, with a kernel on the device.
  void (*launch)(const DevicePush& push, const DeviceView<Particle>& particles) = nullptr;

  [[nodiscard]] bool runs_on_device() const {
    return launch != nullptr && (push == nullptr || memory_is_separate());
  }
};

/// The variant that `tuned` stands for on a CPU.
inline constexpr const char* tuned_variant = "cached";

inline const std::vector<Variant>& variants() { return Registry<Variant>::all(); }
inline const Variant& find_variant(std::string_view name) { return Registry<Variant>::find(name); }

/// Returns true, so that a constant's initialiser can call it before main().
inline bool register_variant(Variant variant) { return Registry<Variant>::add(std::move(variant)); }

}  // namespace ridgepoint::xgc
