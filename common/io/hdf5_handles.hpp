// The thin layer over HDF5's C interface that the reader and the writer share.
#pragma once

#include <hdf5.h>

#include <exception>
#include <optional>
#include <string>
#include <type_traits>

#include "common/io/hdf5.hpp"

namespace ridgepoint::hdf5 {

class Handle {
 public:
  Handle(hid_t id, herr_t (*closer)(hid_t)) : id_(id), close_(closer) {}
  Handle(Handle&& other) noexcept : id_(other.id_), close_(other.close_) { other.id_ = -1; }
  Handle& operator=(Handle&&) = delete;

  // Closing can be collective, and a rank that is unwinding may be alone.
  ~Handle() {
    if (std::uncaught_exceptions() == 0) close();
  }

  bool close() {
    const bool closed = !valid() || close_(id_) >= 0;
    id_ = -1;
    return closed;
  }

  [[nodiscard]] bool valid() const { return id_ >= 0; }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
  herr_t (*close_)(hid_t);
};

template <class T>
hid_t native_type() {
  if constexpr (std::is_same_v<T, float>)
    return H5T_NATIVE_FLOAT;
  else if constexpr (std::is_same_v<T, double>)
    return H5T_NATIVE_DOUBLE;
  else if constexpr (std::is_same_v<T, std::uint8_t>)
    return H5T_NATIVE_UINT8;
  else if constexpr (std::is_same_v<T, std::uint32_t>)
    return H5T_NATIVE_UINT32;
  else if constexpr (std::is_same_v<T, std::uint64_t>)
    return H5T_NATIVE_UINT64;
  else
    return H5T_NATIVE_INT64;
}

/// Turns off HDF5's own printing of errors, which every rank would do.
void silence_library();

/// What HDF5 has to say about the call that just failed on this rank.
std::string library_complaint();

/// Like Comm::together(), after a collective call of HDF5. A rank whose I/O has failed may have
/// left that call early, while the others wait in it for ever. It then throws alone, which aborts
/// the job.
void conclude_call(const Comm& comm, const std::optional<Error>& error);

Handle parallel_access(const Comm& comm);
Handle dataspace(const Shape& shape);
Index size_of(const Selection& selection);

/// Everything that one collective read or write of a dataset needs.
struct Transfer {
  Transfer(hid_t dataset, const Selection& part);

  Handle file_space;
  Handle memory_space;
  Handle properties;
};

}  // namespace ridgepoint::hdf5
