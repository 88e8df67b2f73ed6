// iwave_asg: acoustic waves on a staggered grid, as the shared main sees it.
#pragma once

#include "common/app/app.hpp"

namespace ridgepoint::iwave {

App app();

}  // namespace ridgepoint::iwave
