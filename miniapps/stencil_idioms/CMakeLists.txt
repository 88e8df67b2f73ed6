add_library(idioms STATIC
  app.cpp scaling.cpp run.cpp sweep.cpp verify.cpp
  config/config.cpp config/keys.cpp
  kernels/catalogue.cpp kernels/plain.cpp
  output/describe.cpp
  setup/plan.cpp
  solver/solver.cpp solver/state.cpp)
target_link_libraries(idioms PUBLIC ridgepoint_app ridgepoint_simd)

ridgepoint_add_miniapp(stencil_idioms LIBRARY idioms EXTRA_VARIANTS ${IDIOMS_EXTRA_VARIANTS}
  VARIANTS kernels/reference.cpp kernels/blocked.cpp kernels/simd.cpp kernels/registers.cpp)
