// pvfmm_vlist as the shared main sees it.
#pragma once

#include "common/app/app.hpp"

namespace ridgepoint::fmm {

App app();

}  // namespace ridgepoint::fmm
