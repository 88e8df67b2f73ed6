// A rank's particles, in the device's memory. It is a store for a Migration.
#pragma once

#include "common/parallel/views.hpp"
#include "miniapps/xgc_push/kernels/particle.hpp"

namespace ridgepoint::xgc {

struct Particles {
  using Item = Particle;

  DeviceView<Particle> slots;
  Index count = 0;

  [[nodiscard]] KOKKOS_FUNCTION Particle get(Index slot) const { return slots(slot); }
  KOKKOS_FUNCTION void set(Index slot, const Particle& particle) const { slots(slot) = particle; }
  void reserve(Index room) { ensure_size(slots, "particles", room, count); }

  [[nodiscard]] DeviceView<Particle> all() const { return first_of(slots, count); }

  void append(std::span<const Particle> more) {
    reserve(count + std::ssize(more));
    copy_bytes(slots.data() + count, more.data(), static_cast<Index>(more.size_bytes()), true);
    count += std::ssize(more);
  }
};

}  // namespace ridgepoint::xgc
