ridgepoint_add_library(pic
  KERNELS kernels/bins.cpp kernels/yee.cpp
  CPU_KERNELS kernels/block.cpp kernels/by_cells.cpp kernels/by_nodes.cpp
  SOURCES
    verify.cpp exchange/box_transform.cpp exchange/guards.cpp
    setup/initial_fields.cpp setup/loading.cpp setup/population.cpp setup/sampler.cpp setup/survey.cpp
    solver/device_plasma.cpp solver/diagnostics.cpp solver/modes.cpp solver/plasma.cpp solver/solver.cpp
    solver/spectral.cpp solver/transforms.cpp
  COLD
    app.cpp scaling.cpp run.cpp sample.cpp simulation.cpp config/config.cpp config/keys.cpp
    output/describe.cpp output/energy.cpp output/openpmd.cpp output/state.cpp
    setup/advice.cpp setup/partition.cpp setup/time_step.cpp
  PUBLIC ridgepoint_app ridgepoint_simd Kokkos::kokkos PRIVATE external::fftw3)

ridgepoint_add_miniapp(pic_deposit LIBRARY pic EXTRA_VARIANTS ${PIC_EXTRA_VARIANTS}
  VARIANTS kernels/reference.cpp kernels/portable.cpp
  CPU_VARIANTS kernels/tiled.cpp kernels/rhocells.cpp kernels/binned.cpp)
