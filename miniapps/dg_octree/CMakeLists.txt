ridgepoint_add_library(dg
  KERNELS kernels/mortar_teams.cpp
  CPU_KERNELS kernels/derivative.cpp kernels/mortar.cpp
  SOURCES
    verify.cpp forest/ball.cpp forest/brick.cpp forest/faces.cpp forest/forest.cpp forest/trees.cpp
    setup/basis.cpp setup/discretisation.cpp setup/element.cpp setup/face_table.cpp
    setup/first_mesh.cpp setup/geometry.cpp setup/gridded.cpp setup/medium.cpp setup/solutions.cpp setup/wiring.cpp
    solver/adaptation.cpp solver/exact_boundary.cpp solver/receivers.cpp solver/seam.cpp solver/solver.cpp
    solver/sources.cpp solver/stepper.cpp
    forest/mesh.cpp setup/boundaries.cpp setup/layers.cpp setup/partition.cpp
  COLD
    app.cpp scaling.cpp run.cpp sample.cpp simulation.cpp
    config/acquisition_config.cpp config/config.cpp config/keys.cpp config/medium_config.cpp config/mesh_config.cpp
    forest/hex_checks.cpp forest/hex_mesh.cpp forest/inp_file.cpp forest/inp_sets.cpp forest/msh_file.cpp
    output/describe.cpp output/snapshot.cpp output/state.cpp output/traces.cpp
    setup/accuracy.cpp setup/fitted_brick.cpp setup/floor_survey.cpp setup/groups.cpp
    setup/material_samples.cpp setup/mesh_checks.cpp setup/mesh_estimate.cpp setup/problem.cpp
  PUBLIC ridgepoint_app ridgepoint_seismic ridgepoint_simd Kokkos::kokkos PRIVATE external::p4est external::sc)

ridgepoint_add_miniapp(dg_octree LIBRARY dg EXTRA_VARIANTS ${DG_EXTRA_VARIANTS}
  VARIANTS kernels/reference.cpp kernels/portable.cpp
  CPU_VARIANTS kernels/hand_simd.cpp kernels/fixed_degree.cpp kernels/fused.cpp kernels/unrolled.cpp)
