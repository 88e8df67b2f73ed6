add_library(idioms STATIC
  app.cpp scaling.cpp run.cpp sweep.cpp verify.cpp
  config/config.cpp config/keys.cpp
  kernels/catalogue.cpp kernels/plain.cpp
  output/describe.cpp
  setup/plan.cpp
  solver/solver.cpp solver/state.cpp)
target_link_libraries(idioms PUBLIC ridgepoint_app ridgepoint_simd)

# An object library, because the linker would drop variants that only register themselves.
add_library(idioms_variants OBJECT
  kernels/reference.cpp kernels/blocked.cpp kernels/simd.cpp kernels/registers.cpp)
target_link_libraries(idioms_variants PUBLIC idioms)

add_executable(stencil_idioms main.cpp ${IDIOMS_EXTRA_VARIANTS})
target_link_libraries(stencil_idioms PRIVATE idioms_variants)
