ridgepoint_add_library(pic
  KERNELS kernels/bins.cpp kernels/filter.cpp kernels/maxwell.cpp
  CPU_KERNELS kernels/block.cpp kernels/by_cells.cpp kernels/by_nodes.cpp
  SOURCES
    verify.cpp exchange/box_transform.cpp exchange/guards.cpp output/meshes.cpp
    setup/births.cpp setup/charge_fields.cpp setup/initial_fields.cpp setup/loading.cpp
    setup/population.cpp setup/sampler.cpp setup/survey.cpp
    solver/antenna.cpp solver/device_plasma.cpp solver/diagnostics.cpp solver/fields.cpp
    solver/layers.cpp solver/loans.cpp solver/modes.cpp solver/plasma.cpp solver/solver.cpp
    solver/spectral.cpp solver/transforms.cpp solver/visits.cpp solver/window.cpp
  COLD
    app.cpp scaling.cpp run.cpp sample.cpp simulation.cpp
    config/config.cpp config/keys.cpp config/laser.cpp exchange/balance.cpp
    output/beams.cpp output/describe.cpp output/energy.cpp output/openpmd.cpp
    output/openpmd_file.cpp output/outcome.cpp output/reduced.cpp output/state.cpp
    setup/advice.cpp setup/partition.cpp setup/resolution.cpp setup/time_step.cpp
    solver/particle_set.cpp
  PUBLIC ridgepoint_app ridgepoint_simd Kokkos::kokkos PRIVATE external::fftw3)

ridgepoint_add_miniapp(pic_deposit LIBRARY pic EXTRA_VARIANTS ${PIC_EXTRA_VARIANTS}
  VARIANTS kernels/reference.cpp kernels/portable.cpp
  CPU_VARIANTS kernels/tiled.cpp kernels/rhocells.cpp kernels/binned.cpp)
