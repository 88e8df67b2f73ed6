#pragma once

#include "common/app/app.hpp"

namespace ridgepoint::idioms {

App app();

}  // namespace ridgepoint::idioms
