// Distributed 3-D arrays to and from HDF5, a slab at a time, so that no copy of the whole is made.
// All calls are collective, and defined for float and double.
#pragma once

#include <cstdint>
#include <string>

#include "common/io/hdf5.hpp"
#include "common/parallel/grid_span.hpp"

namespace ridgepoint {

/// What one rank holds of a dataset. It may be nothing.
template <class T>
struct FieldPart {
  Index3 points;  ///< of the dataset
  Box box;        ///< in the dataset's indices
  GridSpan<T> array;
  Index3 corner;  ///< the dataset's index of the array's point (0, 0, 0)
};

template <class T>
void write_field(hdf5::Writer& writer, const std::string& name, const std::string& unit,
                 const FieldPart<T>& part);

template <class T>
void read_field(const hdf5::Reader& reader, const std::string& name, const FieldPart<T>& part);

/// Depends on every bit of the dataset, and not on how it is distributed.
template <class T>
std::uint64_t field_checksum(const Comm& comm, const FieldPart<T>& part);

}  // namespace ridgepoint
