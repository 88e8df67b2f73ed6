// The binomial filter (1, 2, 1) / 4, which takes the shortest waves out of the sources.
#pragma once

#include "miniapps/pic_deposit/kernels/data.hpp"

namespace ridgepoint::pic {

/// So many `passes` along each axis, in a box of a grid on the device. Values outside the box count
/// as zero. Flows and charges are filtered alike, so that they still conserve charge.
template <class T>
void filter_sources(const Grid<T>& sources, const Box& box, const Index3& passes);

}  // namespace ridgepoint::pic
