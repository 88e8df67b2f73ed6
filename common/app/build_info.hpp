// How this program was built. The build system writes the definition.
#pragma once

namespace ridgepoint {

struct BuildInfo {
  const char* version;
  const char* commit;        ///< ends in "-dirty" if the checkout had changes
  const char* kernels_hash;  ///< of the sources that a port of the kernels may change
  const char* rest_hash;     ///< of all the other sources of the miniapps
  const char* compiler;
  const char* build_type;
  const char* flags;
  const char* libraries;  ///< "name=version", separated by commas
};

extern const BuildInfo build_info;

}  // namespace ridgepoint
