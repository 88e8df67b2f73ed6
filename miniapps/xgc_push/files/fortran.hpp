// Numbers as Fortran writes them, which may have no blank between them.
#pragma once

#include <optional>
#include <string_view>

namespace ridgepoint::xgc {

/// Takes the number at the start of `text` off it. Exponents may have D for E, or no letter if they
/// have three digits. What stands for a value that could not be written (NaN, Infinity, stars)
/// gives a NaN. If there is no number, `text` stays as it is.
std::optional<double> take_number(std::string_view& text);

}  // namespace ridgepoint::xgc
