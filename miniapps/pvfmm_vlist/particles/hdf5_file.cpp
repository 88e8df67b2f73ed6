#include <fmt/ranges.h>

#include <cmath>

#include "common/base/text.hpp"
#include "common/io/hdf5.hpp"
#include "common/parallel/runtime.hpp"
#include "miniapps/pvfmm_vlist/particles/particles.hpp"

namespace ridgepoint::fmm {
namespace {

/// Reads datasets of one row for each particle, of which each rank takes its share.
class Rows {
 public:
  Rows(const Comm& comm, const std::filesystem::path& file, double bytes_a_row)
      : comm_(comm),
        file_(file.string()),
        reader_(comm, file),
        datasets_(reader_.datasets()),
        bytes_a_row_(bytes_a_row) {}

  [[nodiscard]] bool has(const std::string& path) const {
    return std::ranges::count(datasets_, path) > 0;
  }

  std::vector<double> read(const std::string& name, Index width) {
    const std::string path = name.starts_with('/') ? name : "/" + name;
    if (!has(path)) {
      throw comm_.shared(bad_input("'{}' has no dataset {}; {} (name them under 'datasets')", file_,
                                   path, suggest(path, datasets_)));
    }
    const hdf5::Shape shape = reader_.shape(path);
    const bool fits = shape.size() == 2 ? shape[1] == width : shape.size() == 1 && width == 1;
    if (!fits || shape[0] != rows_.value_or(shape[0])) {
      throw comm_.shared(bad_input("{} in '{}' has the shape [{}], but [{}{}] is needed", path,
                                   file_, fmt::join(shape, ", "),
                                   rows_ ? std::to_string(*rows_) : "N", width > 1 ? ", 3" : ""));
    }
    if (!rows_) {
      require_memory(comm_, bytes_a_row_ * static_cast<double>(shape[0]) / comm_.size(),
                     fmt::format("a run with the {} particles of '{}'", shape[0], file_));
    }
    rows_ = shape[0];
    const Index first = part_begin(shape[0], comm_.size(), comm_.rank());
    const Index count = part_begin(shape[0], comm_.size(), comm_.rank() + 1) - first;
    std::vector<double> values = reader_.read<double>(path, hdf5::select_slab(shape, first, count));
    comm_.together([&] {
      const auto bad =
          std::ranges::find_if(values, [](double value) { return !std::isfinite(value); });
      if (bad == values.end()) return;
      throw bad_input("{} in '{}' has {} in row {}, counted from 0; every value must be finite",
                      path, file_, *bad, first + (bad - values.begin()) / width);
    });
    return values;
  }

 private:
  const Comm& comm_;
  std::string file_;
  hdf5::Reader reader_;
  std::vector<std::string> datasets_;
  double bytes_a_row_;
  std::optional<Index> rows_;
};

}  // namespace

ParticleSet read_hdf5(const Comm& comm, const ParticleFile& file, int components,
                      double bytes_a_particle) {
  Rows rows(comm, file.path, bytes_a_particle);
  std::vector<std::string> names = file.datasets;
  if (names.empty()) {
    names = {components == 0 && rows.has("/targets") ? "targets" : "positions",
             components == 3 ? "forces" : "charges"};
  }
  const std::vector<double> values = rows.read(names[0], 3);
  ParticleSet set{std::vector<Point>(values.size() / 3)};
  std::ranges::copy(values, coordinates(std::span(set.positions)).begin());
  if (components > 0) set.densities = rows.read(names[1], components);
  return set;
}

}  // namespace ridgepoint::fmm
