# One library for each folder. Each depends only on those above it.

# Kokkos hands a GPU's compiler every source that depends on it. That compiler is slow and misreads
# some host code, so in a GPU build only the libraries that ask for Kokkos get it.
set(kokkos PUBLIC Kokkos::kokkos)
if(ridgepoint_gpu)
  set(kokkos PRIVATE Kokkos::kokkos)
endif()

ridgepoint_add_library(ridgepoint_base SOURCES base/text.cpp
  PUBLIC ridgepoint_options fmt::fmt nlohmann_json::nlohmann_json)

ridgepoint_add_library(ridgepoint_deck
  COLD deck/deck.cpp deck/formula.cpp deck/node.cpp deck/quantity.cpp deck/yaml.cpp
  PUBLIC ridgepoint_base PRIVATE yaml-cpp::yaml-cpp external::muparser)

ridgepoint_add_library(ridgepoint_simd SOURCES simd/denormals.cpp
  PUBLIC ridgepoint_base ${kokkos})

ridgepoint_add_library(ridgepoint_instrument SOURCES
  instrument/energy_counters.cpp instrument/event_groups.cpp instrument/region.cpp
  PUBLIC ridgepoint_base PRIVATE ${CMAKE_DL_LIBS} ${kokkos})
if(TARGET external::papi)
  target_sources(ridgepoint_instrument PRIVATE instrument/counters_papi.cpp)
  target_link_libraries(ridgepoint_instrument PRIVATE external::papi)
else()
  target_sources(ridgepoint_instrument PRIVATE instrument/counters_none.cpp)
endif()

ridgepoint_add_library(ridgepoint_parallel SOURCES
  parallel/comm.cpp parallel/counting_sort.cpp parallel/decomposition.cpp parallel/device.cpp
  parallel/exchange.cpp parallel/field.cpp parallel/groups.cpp parallel/halo_exchange.cpp
  parallel/node_array.cpp parallel/other_load.cpp parallel/packing.cpp
  parallel/requests.cpp parallel/route.cpp parallel/runtime.cpp
  parallel/sparse_exchange.cpp parallel/threads.cpp parallel/tiles.cpp parallel/topology.cpp
  parallel/views.cpp parallel/wavefront.cpp
  PUBLIC ridgepoint_instrument MPI::MPI_CXX PRIVATE external::hwloc Kokkos::kokkos)

ridgepoint_add_library(ridgepoint_io SOURCES
  io/field_io.cpp io/files.cpp io/folder_lock.cpp io/shared_files.cpp
  io/grid_file.cpp io/grid_file_hdf5.cpp io/grid_file_raw.cpp io/hdf5_handles.cpp
  io/hdf5_reader.cpp io/hdf5_writer.cpp io/hints.cpp io/samples.cpp io/table.cpp io/table_layout.cpp
  io/text_lines.cpp io/text_pieces.cpp io/xdmf.cpp
  PUBLIC ridgepoint_parallel PRIVATE HDF5::HDF5 Threads::Threads
  $<TARGET_NAME_IF_EXISTS:external::iconv>)
target_include_directories(ridgepoint_io SYSTEM PRIVATE ${Boost_INCLUDE_DIR})

ridgepoint_add_library(ridgepoint_model COLD model/kernel.cpp model/machine.cpp model/sampling.cpp
  PUBLIC ridgepoint_parallel)

ridgepoint_add_library(ridgepoint_app COLD
  app/checkpoint.cpp app/checkpoint_clock.cpp app/energy_meter.cpp
  app/job.cpp app/kernels.cpp app/nodes.cpp app/options.cpp app/output_folder.cpp app/plugins.cpp
  app/profile.cpp app/program.cpp
  app/progress.cpp app/record.cpp app/scaling.cpp app/shared_main.cpp app/summary.cpp app/time_loop.cpp
  app/tool_options.cpp app/trace.cpp
  PUBLIC ridgepoint_deck ridgepoint_io ridgepoint_model ridgepoint_build_info
  PRIVATE CLI11::CLI11 Threads::Threads ${CMAKE_DL_LIBS})

ridgepoint_add_library(ridgepoint_seismic SOURCES seismic/trace_file.cpp
  COLD seismic/geometry_files.cpp seismic/recognise.cpp seismic/rsf.cpp seismic/signal_file.cpp
  seismic/source_keys.cpp seismic/units.cpp seismic/wavelet.cpp
  PUBLIC ridgepoint_deck ridgepoint_io PRIVATE Kokkos::kokkos)
if(TARGET external::segyio)
  target_sources(ridgepoint_seismic PRIVATE seismic/segy_segyio.cpp)
  target_link_libraries(ridgepoint_seismic PRIVATE external::segyio)
else()
  target_sources(ridgepoint_seismic PRIVATE seismic/segy_none.cpp)
endif()
# By themselves, so that a test can link the one in place of the other.
set_source_files_properties(seismic/segy_segyio.cpp seismic/segy_none.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
