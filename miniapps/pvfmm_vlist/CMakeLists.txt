ridgepoint_add_library(fmm
  KERNELS kernels/direct_plain.cpp kernels/transform_teams.cpp
  CPU_KERNELS kernels/direct_simd.cpp kernels/transform_pruned.cpp
  SOURCES
    verify.cpp
    exchange/distribute.cpp exchange/domain.cpp exchange/essential_tree.cpp exchange/ownership.cpp
    exchange/refine.cpp
    kernels/transform_fftw.cpp operators/device_translations.cpp operators/matrix.cpp operators/translations.cpp
    particles/generators.cpp particles/particles.cpp particles/pqr_file.cpp particles/table_file.cpp
    solver/device_passes.cpp solver/device_tree.cpp solver/fmm.cpp solver/host_passes.cpp
    tree/costs.cpp tree/cube.cpp tree/lists.cpp tree/octree.cpp tree/particle.cpp
    vlist/plan.cpp vlist/table.cpp vlist/vlist.cpp
  COLD
    app.cpp fmm_run.cpp memory.cpp run.cpp scaling.cpp config/config.cpp config/keys.cpp
    output/describe.cpp output/results_file.cpp particles/hdf5_file.cpp solver/method.cpp
  PUBLIC ridgepoint_app ridgepoint_simd Kokkos::kokkos PRIVATE external::fftw3 LAPACK::LAPACK)

ridgepoint_add_miniapp(pvfmm_vlist LIBRARY fmm EXTRA_VARIANTS ${PVFMM_EXTRA_VARIANTS}
  VARIANTS kernels/reference.cpp kernels/portable.cpp
  CPU_VARIANTS kernels/stacks.cpp kernels/registers.cpp)
