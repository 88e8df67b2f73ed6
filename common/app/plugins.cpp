#include "common/app/plugins.hpp"

#include <dlfcn.h>

#include "common/base/error.hpp"

namespace ridgepoint {

void load_plugin(const std::filesystem::path& file) {
  // A bare name would be looked for among the system's libraries.
  if (dlopen(std::filesystem::absolute(file).c_str(), RTLD_NOW) != nullptr) return;
  throw bad_input("--plugin: cannot load {}", dlerror());  // NOLINT(concurrency-mt-unsafe)
}

}  // namespace ridgepoint
