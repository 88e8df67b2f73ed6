#pragma once

#include "common/app/app.hpp"

namespace ridgepoint::xgc {

App app();

}  // namespace ridgepoint::xgc
