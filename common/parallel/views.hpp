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

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "common/parallel/device.hpp"
#include "common/parallel/huge_pages.hpp"
#include "common/parallel/kokkos.hpp"

namespace ridgepoint {

using DeviceMemory = Kokkos::DefaultExecutionSpace::memory_space;
using HostMemory = Kokkos::HostSpace;

template <class T, class Memory>
using ViewIn = Kokkos::View<T*, Memory>;
template <class T>
using DeviceView = ViewIn<T, DeviceMemory>;
template <class T>
using HostView = ViewIn<T, HostMemory>;

template <class T, class Memory>
std::span<T> span_of(const ViewIn<T, Memory>& view) {
  return {view.data(), view.size()};
}

/// A view that does not own its values.
template <class T>
HostView<T> borrowed(std::span<T> values) {
  return HostView<T>(values.data(), values.size());
}

/// A view with a copy of the values.
template <class T>
HostView<T> host_view(const std::string& label, const std::vector<T>& values) {
  HostView<T> view(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), values.size());
  std::ranges::copy(values, view.data());
  return view;
}

template <class T, class Memory>
ViewIn<T, Memory> first_of(const ViewIn<T, Memory>& view, Index count) {
  return Kokkos::subview(view, std::pair(Index{0}, count));
}

/// An array that has whole pages to itself, and starts on one if its items' size is a power of two.
/// The pages are left untouched, so that on a CPU each lands near the thread that fills it.
template <class T, class Memory>
ViewIn<T, Memory> paged_view(const std::string& label, Index size) {
  constexpr Index item = sizeof(T);
  const ViewIn<T, Memory> padded(Kokkos::view_alloc(Kokkos::WithoutInitializing, label),
                                 size + 3 * page_bytes / item);
  const Index first = bytes_to_page(padded.data()) / item;
  if constexpr (std::is_same_v<Memory, HostMemory>)
    ask_for_huge_pages(padded.data() + first, size * item);
  return Kokkos::subview(padded, std::pair(first, first + size));
}

/// The same on the device. The tests know a device's array by the start of its label.
template <class T>
DeviceView<T> paged_view(const std::string& label, Index size) {
  return paged_view<T, DeviceMemory>("device: " + label, size);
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

/// Sets every byte to zero. On a CPU, each thread takes one contiguous share.
void clear_bytes(void* on_the_device, Index bytes);

template <class T>
void clear(const DeviceView<T>& view) {
  clear_bytes(view.data(), std::ssize(view) * Index{sizeof(T)});
}

/// A large array of zeros.
template <class T>
DeviceView<T> zeroed_view(const std::string& label, Index size) {
  DeviceView<T> view = paged_view<T>(label, size);
  clear(view);
  return view;
}

/// The same in the host's memory.
template <class T>
HostView<T> zeroed_on_host(const std::string& label, Index size) {
  HostView<T> view = paged_view<T, HostMemory>(label, size);
  Kokkos::deep_copy(view, T{});
  return view;
}

/// Between the host's memory and the device's, either way. Both may be the same array.
void copy_bytes(void* to, const void* from, Index bytes, bool to_device);

template <class T>
DeviceView<T> copy_to_device(const std::string& label, std::span<const T> values) {
  DeviceView<T> view = device_view<T>(label, std::ssize(values));
  copy_bytes(view.data(), values.data(), static_cast<Index>(values.size_bytes()), true);
  return view;
}

template <class T>
DeviceView<T> copy_to_device(const std::string& label, const std::vector<T>& values) {
  return copy_to_device(label, std::span(values));
}

/// For kernels to read. Unless memory_is_separate() it borrows the values, which must outlive it.
template <class T>
DeviceView<const T> on_device(const std::string& label, std::span<T> values) {
  if (!memory_is_separate()) return DeviceView<const T>(values.data(), values.size());
  return copy_to_device(label, std::span<const T>(values));
}

/// A mirror that holds the array's present values.
template <class T>
HostView<T> copy_to_host(const DeviceView<T>& view) {
  HostView<T> mirror = mirror_of(view);
  copy_bytes(mirror.data(), view.data(), std::ssize(view) * Index{sizeof(T)}, false);
  return mirror;
}

template <class T>
std::vector<T> copy_to_vector(const DeviceView<T>& view) {
  std::vector<T> values(view.size());
  copy_bytes(values.data(), view.data(), std::ssize(view) * Index{sizeof(T)}, false);
  return values;
}

/// Replaces an array that has fewer than `size` items by one with some to spare. Only the first
/// `kept` items are carried over.
template <class T>
void ensure_size(DeviceView<T>& view, const std::string& label, Index size, Index kept = 0) {
  if (size <= std::ssize(view)) return;
  if (kept == 0) view = {};
  const DeviceView<T> larger = device_view<T>(label, size + size / 16);
  if (kept > 0) Kokkos::deep_copy(first_of(larger, kept), first_of(view, kept));
  view = larger;
}

/// An array together with its mirror, for one that is copied again and again.
template <class T>
struct Mirrored {
  DeviceView<T> device;
  HostView<T> host;

  Mirrored() = default;
  explicit Mirrored(const DeviceView<T>& view) : device(view), host(mirror_of(view)) {}

  [[nodiscard]] Index size() const { return std::ssize(device); }

  // These copy the first `count` items, or all.
  void to_host(Index count) const {
    copy_bytes(host.data(), device.data(), count * Index{sizeof(T)}, false);
  }
  void to_device(Index count) const {
    copy_bytes(device.data(), host.data(), count * Index{sizeof(T)}, true);
  }
  void to_host() const { to_host(size()); }
  void to_device() const { to_device(size()); }
};

}  // namespace ridgepoint
