ridgepoint_add_library(iwave
  SOURCES
    sample.cpp verify.cpp exchange/node_gather.cpp formats/trace_columns.cpp formats/trace_cube.cpp
    kernels/schedules.cpp output/state.cpp output/tally.cpp
    setup/coefficients.cpp setup/fit_to_grid.cpp setup/interpolation.cpp setup/material.cpp setup/fields.cpp
    setup/interfaces.cpp setup/sea_floor.cpp setup/stencil_table.cpp setup/vertical_scheme.cpp setup/closure.cpp
    setup/walls.cpp
    setup/averaging.cpp setup/face_density.cpp setup/model.cpp setup/model_field.cpp setup/seam.cpp
    setup/stability.cpp setup/thin_layers.cpp signal/frequency_warp.cpp output/snapshots.cpp
    solver/ghost_schedule.cpp solver/receivers.cpp solver/resampling.cpp solver/schedule.cpp
    solver/solver.cpp solver/source_taps.cpp solver/sources.cpp
    kernels/imaging.cpp imaging/adjoint.cpp imaging/adjoint_sources.cpp imaging/born.cpp imaging/lbfgs.cpp
    imaging/model_part.cpp imaging/observed.cpp
  COLD
    imaging/binomial.cpp imaging/image_sum.cpp imaging/inversion.cpp imaging/migrator.cpp imaging/storage.cpp
    imaging/survey_imager.cpp imaging/tasks.cpp output/images.cpp
    config/data_geometry.cpp config/imaging_config.cpp formats/recorded_data.cpp
    app.cpp shared_shot_setup.cpp run.cpp scaling.cpp shot.cpp
    config/config.cpp config/geometry_config.cpp config/keys.cpp config/model_config.cpp
    config/survey.cpp
    formats/model_file.cpp kernels/equation.cpp kernels/models.cpp
    par/data_file.cpp par/parameters.cpp par/shot_records.cpp par/translate.cpp
    output/describe.cpp output/segy_traces.cpp output/traces.cpp
    setup/accuracy.cpp setup/advice.cpp setup/attenuation.cpp setup/correction.cpp signal/time_dispersion.cpp
    setup/footprint.cpp setup/partition.cpp setup/pml.cpp setup/prepare.cpp setup/tiles.cpp
    setup/time_axis.cpp solver/tuning.cpp
  PUBLIC ridgepoint_app ridgepoint_seismic ridgepoint_simd Kokkos::kokkos)

ridgepoint_add_miniapp(iwave_asg LIBRARY iwave EXTRA_VARIANTS ${IWAVE_EXTRA_VARIANTS}
  VARIANTS kernels/reference.cpp kernels/portable.cpp
  kernels/system/by_points.cpp kernels/system/by_marches.cpp
  CPU_VARIANTS kernels/tiled.cpp kernels/simd.cpp kernels/unrolled.cpp
  kernels/prefetched.cpp kernels/fused.cpp kernels/ghost_zone.cpp kernels/system/by_packs.cpp)

add_executable(iwave_model model_tool/command.cpp model_tool/convert.cpp model_tool/main.cpp)
ridgepoint_unite(iwave_model COLD)
ridgepoint_precompile(iwave_model COLD)
target_link_libraries(iwave_model PRIVATE iwave)
install(TARGETS iwave_model)
