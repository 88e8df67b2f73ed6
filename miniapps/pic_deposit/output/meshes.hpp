// The fields and the charge density in the box, or in a slice of it, as the meshes of openPMD.
#pragma once

#include "miniapps/pic_deposit/output/openpmd_file.hpp"
#include "miniapps/pic_deposit/solver/solver.hpp"

namespace ridgepoint::pic {

/// With an axis `across`, only the plane of nodes across it in the middle of the box, and no
/// current. Collective, and defined for float and double.
template <class T>
void write_meshes(OpenPmdFile& file, Solver<T>& solver, std::optional<int> across = {});

}  // namespace ridgepoint::pic
