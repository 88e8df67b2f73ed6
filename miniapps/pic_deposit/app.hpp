// pic_deposit as the shared main sees it.
#pragma once

#include "common/app/app.hpp"

namespace ridgepoint::pic {

App app();

}  // namespace ridgepoint::pic
