// One number for each of a rank's nodes, as its part of a dataset over the whole box.
#pragma once

#include "common/io/field_io.hpp"
#include "miniapps/pic_deposit/setup/partition.hpp"

namespace ridgepoint::pic {

template <class T>
FieldPart<T> dense_part(const Partition& partition, std::vector<T>& values) {
  const Box& own = partition.own;
  return {partition.ranks.points,
          own,
          {values.data(), own.extent(0), own.extent(0) * own.extent(1)},
          own.lo};
}

}  // namespace ridgepoint::pic
