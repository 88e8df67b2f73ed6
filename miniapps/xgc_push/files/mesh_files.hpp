// XGC's meshes, which are in the format of the program Triangle: a .node and an .ele file.
#pragma once

#include "miniapps/xgc_push/files/text_file.hpp"
#include "miniapps/xgc_push/mesh/mesh.hpp"

namespace ridgepoint::xgc {

/// The result names lines of the files in its errors.
MeshSource read_mesh(const TextFile& nodes, const TextFile& elements);

}  // namespace ridgepoint::xgc
