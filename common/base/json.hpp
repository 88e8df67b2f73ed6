// The name of the JSON type. Sources that look inside one include <nlohmann/json.hpp>.
#pragma once

#include <nlohmann/json_fwd.hpp>

namespace ridgepoint {

using Json = nlohmann::ordered_json;

}  // namespace ridgepoint
