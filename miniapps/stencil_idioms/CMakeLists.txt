ridgepoint_add_library(idioms
  KERNELS kernels/plain.cpp
  SOURCES sweep.cpp verify.cpp solver/solver.cpp solver/state.cpp
  COLD
    app.cpp scaling.cpp run.cpp config/config.cpp config/keys.cpp kernels/catalogue.cpp
    output/describe.cpp setup/plan.cpp
  PUBLIC ridgepoint_app ridgepoint_simd Kokkos::kokkos)

ridgepoint_add_miniapp(stencil_idioms LIBRARY idioms EXTRA_VARIANTS ${IDIOMS_EXTRA_VARIANTS}
  VARIANTS kernels/reference.cpp kernels/portable.cpp
  CPU_VARIANTS kernels/blocked.cpp kernels/simd.cpp kernels/registers.cpp)
