// A large array of zeros that starts on a page, on huge pages if the system gives them.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "common/base/box.hpp"

namespace ridgepoint {

/// It lives in a Kokkos view, whose header its users need not compile. Copies share their values.
/// Defined for float and double.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(const std::string& label, Index size);

  /// Without the zeros, so that each page lands near the thread that fills it.
  static Buffer untouched(const std::string& label, Index size);

  [[nodiscard]] T* data() const { return values_.data(); }
  [[nodiscard]] std::span<T> span() const { return values_; }

  /// Sets every value to zero. Each thread takes one contiguous share.
  void clear() const;

 private:
  std::shared_ptr<void> view_;
  std::span<T> values_;
};

}  // namespace ridgepoint
