// dg_octree as the shared main sees it.
#pragma once

#include "common/app/app.hpp"

namespace ridgepoint::dg {

App app();

}  // namespace ridgepoint::dg
