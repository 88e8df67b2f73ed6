add_library(iwave STATIC
  app.cpp scaling.cpp shot.cpp simulation.cpp verify.cpp
  config/config.cpp config/geometry_config.cpp config/keys.cpp config/model_config.cpp
  config/survey.cpp config/wavelet.cpp
  exchange/node_gather.cpp
  formats/geometry_files.cpp formats/model_file.cpp formats/recognise.cpp formats/rsf.cpp
  formats/trace_columns.cpp formats/trace_cube.cpp formats/trace_file.cpp formats/units.cpp
  kernels/models.cpp kernels/schedules.cpp
  output/describe.cpp output/segy_traces.cpp output/snapshots.cpp output/state.cpp output/tally.cpp
  output/traces.cpp
  setup/advice.cpp setup/coefficients.cpp setup/fit_to_grid.cpp setup/interpolation.cpp
  setup/make_wavefield.cpp setup/model.cpp setup/partition.cpp setup/pml.cpp setup/prepare.cpp
  setup/seam.cpp setup/stability.cpp setup/tiles.cpp setup/time_axis.cpp
  solver/receivers.cpp solver/resampling.cpp solver/solver.cpp solver/sources.cpp solver/tuning.cpp)
target_link_libraries(iwave PUBLIC ridgepoint_app ridgepoint_simd PRIVATE external::segyio)

# Variants register themselves, so nothing refers to them: as members of a static library the
# linker would drop them. A program links iwave_variants to get them all, and the library.
add_library(iwave_variants OBJECT
  kernels/reference.cpp kernels/tiled.cpp kernels/simd.cpp kernels/unrolled.cpp
  kernels/prefetched.cpp kernels/fused.cpp)
target_link_libraries(iwave_variants PUBLIC iwave)

add_executable(iwave_asg main.cpp ${IWAVE_EXTRA_VARIANTS})
target_link_libraries(iwave_asg PRIVATE iwave_variants)

add_executable(iwave_model model_tool/command.cpp model_tool/convert.cpp model_tool/main.cpp)
target_link_libraries(iwave_model PRIVATE iwave CLI11::CLI11)
