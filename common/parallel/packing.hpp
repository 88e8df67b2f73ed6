// The kernels that copy a box of an array to a message and back. Both lie on the device, and the
// message has x fastest.
#pragma once

#include "common/parallel/grid_span.hpp"

namespace ridgepoint {

// Defined for float and double.
template <class T>
void pack_box(const GridSpan<T>& array, const Box& box, T* message);
template <class T>
void unpack_box(const GridSpan<T>& array, const Box& box, const T* message);
template <class T>
void add_to_box(const GridSpan<T>& array, const Box& box, const T* message);

}  // namespace ridgepoint
