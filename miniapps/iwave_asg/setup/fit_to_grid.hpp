// A model file, fitted to the deck's grid, one axis at a time:
//   - where the file has one point, it is extruded;
//   - where it gives a spacing, it is windowed and linearly interpolated;
//   - otherwise it lies on the deck's grid.
// Where it is finer than the grid, it also has values inside the cells, for averaging.hpp.
#pragma once

#include "common/io/grid_file.hpp"
#include "miniapps/iwave_asg/config/grid.hpp"

namespace ridgepoint::iwave {

/// Where a file's values lie along one axis, in m. Each holds up to half way to the next.
struct FileAxis {
  double origin;
  double spacing;
};

class FittedFile {
 public:
  /// Refuses a grid that reaches outside the file. The file is read `in_slabs` of bounded size, or
  /// in one call. Collective.
  FittedFile(Comm comm, GridFile file, const Grid& grid, bool in_slabs);

  /// The values at a box of model indices, x fastest. Collective.
  [[nodiscard]] std::vector<double> at_nodes(const Box& nodes) const;

  [[nodiscard]] bool varies_along(int axis) const { return file_.points[axis] > 1; }

  /// The axes along which the file is finer than the grid.
  [[nodiscard]] const std::array<std::optional<FileAxis>, 3>& finer() const { return finer_; }

  /// The parts in which `nodes` should be read. All ranks get equally many. Collective.
  [[nodiscard]] std::vector<Box> slabs(const Box& nodes) const;

  /// Reads what the cells of `nodes` hold. The result gives the value at a point in the cell of a
  /// node, on any thread. Collective.
  [[nodiscard]] std::function<double(const Index3& node, const Point& at)> in_cells(
      const Box& nodes) const;

  /// A grid node lies `fraction` of the way from the file's value `index` to the next.
  struct Tap {
    Index index = 0;
    double fraction = 0;

    [[nodiscard]] Index end() const { return index + (fraction > 0 ? 2 : 1); }
  };

 private:
  [[nodiscard]] Box stored_box(const Box& nodes) const;

  Comm comm_;
  GridFile file_;
  Grid grid_;
  bool in_slabs_;
  std::array<std::vector<Tap>, 3> taps_;
  std::array<std::optional<FileAxis>, 3> finer_;
};

}  // namespace ridgepoint::iwave
