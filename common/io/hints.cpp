#include "common/io/hints.hpp"

#include <cstdlib>

#include "common/base/error.hpp"
#include "common/base/text.hpp"

namespace ridgepoint {
namespace {

IoHints read_hints() {
  IoHints hints;
  const char* const text = std::getenv("RIDGEPOINT_IO_HINTS");  // NOLINT(concurrency-mt-unsafe)
  if (text == nullptr || trim(text).empty()) return hints;
  MPI_Info_create(&hints.info);
  for (const std::string& hint : split(text, ',')) {
    const auto parts = split(hint, '=');
    const std::string key(trim(parts.front()));
    const std::string value(trim(parts.back()));
    if (parts.size() != 2 || key.empty() || value.empty() || key.size() >= MPI_MAX_INFO_KEY ||
        value.size() >= MPI_MAX_INFO_VAL) {
      throw bad_input(
          "RIDGEPOINT_IO_HINTS: '{}' is not a hint; write KEY=VALUE, with commas between hints",
          hint);
    }
    MPI_Info_set(hints.info, key.c_str(), value.c_str());
    if (key != "striping_unit" && key != "cb_nodes" && key != "cb_buffer_size") continue;
    const double number = parse_number(value).value_or(0);  // MPI-IO may crash on a bad one
    if (!(number >= 1 && number < 1e10) ||
        value.find_first_not_of("0123456789") != std::string::npos) {
      throw bad_input("RIDGEPOINT_IO_HINTS: {} must be a positive whole number, not '{}'", key,
                      value);
    }
    if (key == "striping_unit") hints.stripe_bytes = static_cast<Index>(number);
  }
  return hints;
}

}  // namespace

const IoHints& io_hints() {
  static const IoHints hints = read_hints();
  return hints;
}

}  // namespace ridgepoint
