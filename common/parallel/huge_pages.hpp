// Huge pages for large arrays. A stencil streams through more small pages than the TLB holds, and
// faulting them in one by one can take longer than filling them.
#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint {

inline constexpr Index page_bytes = 4096;

/// Bytes from `data` to the next start of a page.
inline Index bytes_to_page(const void* data) {
  return static_cast<Index>(-reinterpret_cast<std::uintptr_t>(data) % page_bytes);
}

/// A request, to be made before the memory is touched.
inline void ask_for_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] Index bytes) {
#ifdef MADV_HUGEPAGE
  if (bytes < 2 * page_bytes) return;
  madvise(static_cast<char*>(data) + bytes_to_page(data),
          round_down(bytes - page_bytes, page_bytes), MADV_HUGEPAGE);
#endif
}

template <class T>
std::vector<T> huge_vector(Index size, T value = {}) {
  std::vector<T> values;
  values.reserve(size);
  ask_for_huge_pages(values.data(), size * static_cast<Index>(sizeof(T)));
  values.resize(size, value);
  return values;
}

}  // namespace ridgepoint
