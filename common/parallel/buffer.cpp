#include "common/parallel/buffer.hpp"

#include <algorithm>

#include "common/parallel/huge_pages.hpp"
#include "common/parallel/kokkos.hpp"
#include "common/parallel/threads.hpp"

namespace ridgepoint {

template <class T>
Buffer<T>::Buffer(const std::string& label, Index size) : Buffer(untouched(label, size)) {
  clear();
}

template <class T>
Buffer<T> Buffer<T>::untouched(const std::string& label, Index size) {
  constexpr Index item = sizeof(T);
  const auto view = std::make_shared<Kokkos::View<T*>>(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, label), size + page_bytes / item);
  Buffer buffer;
  buffer.view_ = view;
  buffer.values_ = std::span(view->data() + bytes_to_page(view->data()) / item, size);
  ask_for_huge_pages(buffer.data(), size * item);
  return buffer;
}

template <class T>
void Buffer<T>::clear() const {
  const Index size = std::ssize(values_);
  const int threads = thread_count();
  parallel_tasks("clear", threads, [&](Index n) {
    std::fill(data() + part_begin(size, threads, n), data() + part_begin(size, threads, n + 1),
              T{});
  });
}

template class Buffer<float>;
template class Buffer<double>;

}  // namespace ridgepoint
