// Arrays in the device's memory, and their *mirrors* in the host's, through which set-up and I/O
// go:
//
//   const DeviceView<float> values = device_view<float>("values", size);
//   const HostView<float> mirror = mirror_of(values);
//   ...                                   // the host fills the mirror
//   Kokkos::deep_copy(values, mirror);
//
// Unless memory_is_separate(), a mirror is the array itself, and the copy costs nothing.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "common/parallel/device.hpp"
#include "common/parallel/huge_pages.hpp"
#include "common/parallel/kokkos.hpp"

namespace ridgepoint {

template <class T>
using DeviceView = Kokkos::View<T*, Kokkos::DefaultExecutionSpace::memory_space>;

template <class T>
using HostView = Kokkos::View<T*, Kokkos::HostSpace>;

/// An array that has whole pages to itself, and starts on one if its items' size is a power of two.
/// The pages are left untouched, so that on a CPU each lands near the thread that fills it. The
/// tests know a device's array by the start of its label.
template <class T>
DeviceView<T> paged_view(const std::string& label, Index size) {
  constexpr Index item = sizeof(T);
  const DeviceView<T> padded(Kokkos::view_alloc(Kokkos::WithoutInitializing, "device: " + label),
                             size + 3 * page_bytes / item);
  const Index first = bytes_to_page(padded.data()) / item;
  if constexpr (!is_gpu_build) ask_for_huge_pages(padded.data() + first, size * item);
  return Kokkos::subview(padded, std::pair(first, first + size));
}

/// An array that is not initialised. The tests of separate memory can protect only whole pages.
template <class T>
DeviceView<T> device_view(const std::string& label, Index size) {
  if (memory_is_separate()) return paged_view<T>(label, size);
  return DeviceView<T>(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), size);
}

/// A mirror holds nothing of use until it is filled or copied to.
template <class T>
HostView<T> mirror_of(const DeviceView<T>& view) {
  if constexpr (std::is_same_v<HostView<T>, DeviceView<T>>) {
    if (!memory_is_separate()) return view;
  }
  return HostView<T>("mirror", view.size());
}

template <class T>
DeviceView<T> copy_to_device(const std::string& label, const std::vector<T>& values) {
  DeviceView<T> view = device_view<T>(label, std::ssize(values));
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>(
                              values.data(), values.size()));
  return view;
}

}  // namespace ridgepoint
