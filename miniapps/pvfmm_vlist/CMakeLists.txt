add_library(fmm STATIC
  app.cpp attempt.cpp memory.cpp run.cpp scaling.cpp verify.cpp
  config/config.cpp config/keys.cpp
  exchange/distribute.cpp exchange/domain.cpp exchange/essential_tree.cpp exchange/refine.cpp
  kernels/direct_plain.cpp kernels/direct_simd.cpp kernels/transform_fftw.cpp
  kernels/transform_pruned.cpp
  operators/matrix.cpp operators/translations.cpp
  output/describe.cpp output/results_file.cpp
  particles/generators.cpp particles/hdf5_file.cpp particles/particles.cpp particles/pqr_file.cpp
  particles/table_file.cpp
  solver/fmm.cpp solver/method.cpp solver/passes.cpp
  tree/costs.cpp tree/cube.cpp tree/lists.cpp tree/octree.cpp tree/particle.cpp
  vlist/plan.cpp vlist/table.cpp vlist/vlist.cpp)
target_link_libraries(fmm PUBLIC ridgepoint_app ridgepoint_simd PRIVATE external::fftw3 LAPACK::LAPACK)

ridgepoint_add_miniapp(pvfmm_vlist LIBRARY fmm EXTRA_VARIANTS ${PVFMM_EXTRA_VARIANTS}
  VARIANTS kernels/reference.cpp kernels/stacks.cpp kernels/registers.cpp)
