// The XDMF index through which ParaView and VisIt open a series of HDF5 snapshots.
#pragma once

#include <string>
#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint {

/// Files and datasets are named by the program, so the names need no escaping.
struct XdmfSeries {
  struct Frame {
    double time;
    std::string file;  ///< relative to the index
  };

  Index3 points{};
  Point origin{};
  Point spacing{};
  int value_bytes = 4;
  std::vector<std::string> datasets;  ///< node values of shape [nz, ny, nx], in every frame
  std::vector<Frame> frames;
};

std::string to_xml(const XdmfSeries& series);

}  // namespace ridgepoint
