add_library(dg STATIC
  app.cpp scaling.cpp run.cpp simulation.cpp verify.cpp
  config/config.cpp config/keys.cpp
  forest/faces.cpp forest/forest.cpp forest/hex_checks.cpp forest/inp_file.cpp forest/trees.cpp
  kernels/derivative.cpp kernels/mortar.cpp
  output/describe.cpp output/snapshot.cpp output/state.cpp output/traces.cpp
  setup/basis.cpp setup/discretisation.cpp setup/element.cpp setup/face_table.cpp
  setup/first_mesh.cpp setup/geometry.cpp setup/gridded.cpp setup/medium.cpp setup/problem.cpp
  setup/solutions.cpp
  solver/adaptation.cpp solver/receivers.cpp solver/solver.cpp)
target_link_libraries(dg PUBLIC ridgepoint_app ridgepoint_simd PRIVATE external::p4est external::sc)

ridgepoint_add_miniapp(dg_octree LIBRARY dg EXTRA_VARIANTS ${DG_EXTRA_VARIANTS}
  VARIANTS kernels/reference.cpp kernels/hand_simd.cpp kernels/fixed_degree.cpp kernels/fused.cpp)

if(RIDGEPOINT_SANITIZERS AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC then sees uninitialised values inside <regex> that are not there.
  set_source_files_properties(forest/inp_file.cpp output/snapshot.cpp
    PROPERTIES COMPILE_OPTIONS -Wno-maybe-uninitialized)
endif()
