add_library(xgc STATIC
  app.cpp run.cpp verify.cpp
  config/config.cpp config/keys.cpp
  equilibrium/equilibrium.cpp equilibrium/separatrix.cpp equilibrium/solovev.cpp equilibrium/spline.cpp
  files/fortran.cpp files/geqdsk.cpp files/mesh_files.cpp
  mesh/mesh.cpp mesh/rings.cpp mesh/search.cpp
  output/describe.cpp output/orbits.cpp output/results.cpp output/state.cpp
  setup/loading.cpp setup/potential.cpp setup/tokamak.cpp
  solver/charge.cpp solver/domains.cpp solver/invariants.cpp solver/solver.cpp)
target_link_libraries(xgc PUBLIC ridgepoint_app ridgepoint_simd)

# An object library, because the linker would drop variants that only register themselves.
add_library(xgc_variants OBJECT kernels/reference.cpp kernels/blocks.cpp)
target_link_libraries(xgc_variants PUBLIC xgc)
# Or GCC copies structures of many packs through the stack, with calls of memcpy.
target_compile_options(xgc_variants PRIVATE
  $<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=1024>)

add_executable(xgc_push main.cpp ${XGC_EXTRA_VARIANTS})
target_link_libraries(xgc_push PRIVATE xgc_variants)
