ridgepoint_add_library(xgc
  SOURCES
    sample.cpp verify.cpp
    equilibrium/equilibrium.cpp equilibrium/plateau.cpp equilibrium/separatrix.cpp equilibrium/solovev.cpp equilibrium/spline.cpp
    mesh/mesh.cpp mesh/rings.cpp mesh/search.cpp setup/loading.cpp setup/potential.cpp
    exchange/domains.cpp solver/charge.cpp solver/solver.cpp
  COLD
    app.cpp scaling.cpp run.cpp config/config.cpp config/keys.cpp
    files/fortran.cpp files/geqdsk.cpp files/mesh_files.cpp
    output/describe.cpp output/orbits.cpp output/results.cpp output/state.cpp setup/advice.cpp
    setup/time_step.cpp
    setup/tokamak.cpp
  PUBLIC ridgepoint_app ridgepoint_simd Kokkos::kokkos)

ridgepoint_add_miniapp(xgc_push LIBRARY xgc EXTRA_VARIANTS ${XGC_EXTRA_VARIANTS}
  VARIANTS kernels/reference.cpp kernels/portable.cpp CPU_VARIANTS kernels/blocks.cpp)
# Or GCC copies structures of many packs through the stack, with calls of memcpy.
target_compile_options(xgc_variants PRIVATE
  $<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=1024>)
