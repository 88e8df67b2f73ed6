// G-EQDSK files, as EFIT and other equilibrium codes write them.
#pragma once

#include <string>
#include <vector>

#include "miniapps/xgc_push/equilibrium/equilibrium.hpp"
#include "miniapps/xgc_push/files/text_file.hpp"

namespace ridgepoint::xgc {

struct Geqdsk {
  FluxTable table;
  bool had_plateau = false;
  std::vector<std::string> warnings;
};

/// Codes differ in their signs and in a factor of 2 pi (Sauter and Medvedev 2013). The file's other
/// values settle them. Its current and field are taken as positive along phi.
Geqdsk read_geqdsk(const TextFile& file, bool keep_plateau = false);

}  // namespace ridgepoint::xgc
