add_library(iwave STATIC
  app.cpp simulation.cpp verify.cpp
  config/config.cpp config/keys.cpp config/model_config.cpp config/survey_config.cpp
  exchange/node_gather.cpp
  kernels/schedules.cpp kernels/variant.cpp
  output/describe.cpp output/snapshots.cpp output/traces.cpp
  setup/advice.cpp setup/coefficients.cpp setup/interpolation.cpp setup/make_wavefield.cpp
  setup/model.cpp setup/model_file.cpp setup/partition.cpp setup/pml.cpp setup/prepare.cpp
  setup/seam.cpp setup/stability.cpp setup/tiles.cpp setup/time_axis.cpp
  solver/receivers.cpp solver/resampling.cpp solver/solver.cpp solver/sources.cpp)
target_link_libraries(iwave PUBLIC ridgepoint_app ridgepoint_simd)

# Variants register themselves, so nothing refers to them: as members of a static library the
# linker would drop them. A program links iwave_variants to get them all, and the library.
add_library(iwave_variants OBJECT
  kernels/reference.cpp kernels/tiled.cpp kernels/simd.cpp kernels/unrolled.cpp kernels/prefetched.cpp kernels/fused.cpp)
target_link_libraries(iwave_variants PUBLIC iwave)

add_executable(iwave_asg main.cpp ${IWAVE_EXTRA_VARIANTS})
target_link_libraries(iwave_asg PRIVATE iwave_variants)
