// One step's file of openPMD 1.1, with the attributes that the standard asks of its parts.
#pragma once

#include "common/io/hdf5.hpp"
#include "miniapps/pic_deposit/setup/problem.hpp"

namespace ridgepoint::pic {

/// Powers of length, mass, time and current.
using Dimension = std::array<double, 4>;

/// Every call is collective.
class OpenPmdFile {
 public:
  /// It becomes step_NNNNNN.h5 in `folder`, which is made if need be.
  OpenPmdFile(const Problem& problem, const std::filesystem::path& folder, Index step);

  hdf5::Writer& writer() { return writer_; }
  [[nodiscard]] const std::string& base() const { return base_; }

  void number(const char* name, double value, const std::string& owner) {
    writer_.typed_attribute<double>(name, {value}, owner);
  }

  /// `lag` is in steps.
  void record(const std::string& path, const Dimension& unit, double lag = 0);

  /// A mesh that spans these `axes` of the box, slowest first.
  void mesh(const std::string& path, const std::vector<int>& axes, const Dimension& unit,
            double lag = 0);

  /// Values are those of one real particle. `power` is that of the weight in a macro-particle's.
  void particle_record(const std::string& path, const Dimension& unit, double power,
                       double lag = 0);

  void constant(const std::string& path, double value, Index count);

  /// Each rank gives its own part.
  template <class T>
  void column(const std::string& path, const std::vector<T>& values) {
    const Comm& comm = writer_.comm();
    const Index own = std::ssize(values);
    const hdf5::Shape shape{comm.sum(own)};
    writer_.write<T>(path, shape, "", hdf5::select_slab(shape, comm.exscan(own), own), values);
    number("unitSI", 1, path);
  }

  /// m, from the origin to the box's first corner.
  [[nodiscard]] const Point& offset() const { return offset_; }

 private:
  const Config& config_;
  hdf5::Writer writer_;
  std::string base_;
  Point offset_{};
};

}  // namespace ridgepoint::pic
