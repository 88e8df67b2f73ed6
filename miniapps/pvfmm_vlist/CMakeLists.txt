# The solver knows no deck and no file. The miniapp and library/ both use it.
ridgepoint_add_library(fmm_solver
  KERNELS kernels/direct_plain.cpp kernels/transform_teams.cpp
  CPU_KERNELS kernels/direct_simd.cpp kernels/transform_pruned.cpp
  SOURCES
    exchange/distribute.cpp exchange/domain.cpp exchange/essential_tree.cpp exchange/ownership.cpp
    exchange/refine.cpp
    kernels/transform_fftw.cpp
    operators/device_translations.cpp operators/matrix.cpp operators/symmetry.cpp operators/translations.cpp
    periodic/background.cpp periodic/cell_sum.cpp periodic/ewald.cpp periodic/far_images.cpp
    solver/device_passes.cpp solver/device_tree.cpp solver/exact_sample.cpp solver/fmm.cpp
    solver/host_passes.cpp solver/memory.cpp solver/method.cpp solver/near_field.cpp solver/solver.cpp
    tree/costs.cpp tree/cube.cpp tree/lists.cpp tree/octree.cpp tree/particle.cpp
    vlist/plan.cpp vlist/table.cpp vlist/vlist.cpp
  PUBLIC ridgepoint_parallel ridgepoint_simd Kokkos::kokkos external::fftw3 PRIVATE LAPACK::LAPACK)

ridgepoint_add_library(fmm
  SOURCES
    sample.cpp verify.cpp particles/generators.cpp particles/particles.cpp particles/pqr_file.cpp
    particles/table_file.cpp
  COLD
    app.cpp fmm_run.cpp run.cpp scaling.cpp config/config.cpp config/keys.cpp
    output/describe.cpp output/results_file.cpp
    particles/columns.cpp particles/hdf5_file.cpp particles/npy_file.cpp particles/xyz_file.cpp
  PUBLIC fmm_solver ridgepoint_app)

ridgepoint_add_miniapp(pvfmm_vlist LIBRARY fmm EXTRA_VARIANTS ${PVFMM_EXTRA_VARIANTS}
  VARIANTS kernels/reference.cpp kernels/portable.cpp
  CPU_VARIANTS kernels/stacks.cpp kernels/registers.cpp kernels/karatsuba.cpp)

add_subdirectory(library)
