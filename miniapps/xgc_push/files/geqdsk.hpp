// G-EQDSK files, as EFIT and other equilibrium codes write them.
#pragma once

#include <string>
#include <vector>

#include "miniapps/xgc_push/equilibrium/equilibrium.hpp"
#include "miniapps/xgc_push/files/text_file.hpp"

namespace ridgepoint::xgc {

/// Codes differ in the sign of the flux and in a factor of 2 pi. Both are settled by the current
/// that the file states, taken as positive along phi. Doubts go into `warnings`.
FluxTable read_geqdsk(const TextFile& file, std::vector<std::string>& warnings);

}  // namespace ridgepoint::xgc
