# Unit tests (GoogleTest, label "unit") run on several rank counts. Whole programs are tested as a
# user would run them, from Python (label "program").

set(test_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
  OMPI_MCA_mpi_yield_when_idle=1 OMP_WAIT_POLICY=passive
  ASAN_OPTIONS=detect_leaks=0 # MPI libraries leak by design
  RIDGEPOINT_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} RIDGEPOINT_MPIEXEC=${MPIEXEC_EXECUTABLE})

if(RIDGEPOINT_SANITIZERS)
  # Packs are not inlined there, which makes this one test take many minutes.
  list(APPEND test_environment GTEST_FILTER=-VList.EveryVariantMatchesDenseM2L)
endif()

# ridgepoint_unit_tests(NAME SOURCES ... LIBRARIES ...)
function(ridgepoint_unit_tests name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE ridgepoint_test_main ${ARG_LIBRARIES})
  set(rank_counts 1 2 3 4)
  set(thread_counts 4 2 1 1)
  foreach(ranks threads IN ZIP_LISTS rank_counts thread_counts)
    set(test ${name}.${ranks}_ranks.${threads}_threads)
    add_test(NAME ${test}
      COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${name}> --gtest_brief=1)
    set_tests_properties(${test} PROPERTIES
      ENVIRONMENT "${test_environment};OMP_NUM_THREADS=${threads}" LABELS unit TIMEOUT 900 PROCESSORS 2)
  endforeach()
endfunction()

find_package(GTest CONFIG)
if(GTest_FOUND)
  add_library(ridgepoint_test_main STATIC main.cpp)
  target_link_libraries(ridgepoint_test_main PUBLIC ridgepoint_app GTest::gmock)
  # Optimising the tests' own code would only lengthen the build.
  target_compile_options(ridgepoint_test_main PUBLIC -O0)

  file(GLOB common_sources CONFIGURE_DEPENDS common/*.cpp)
  ridgepoint_unit_tests(common_tests SOURCES ${common_sources} LIBRARIES ridgepoint_simd)
  file(GLOB iwave_sources CONFIGURE_DEPENDS miniapps/iwave_asg/*.cpp)
  ridgepoint_unit_tests(iwave_tests SOURCES ${iwave_sources} LIBRARIES iwave_variants)
  file(GLOB fmm_sources CONFIGURE_DEPENDS miniapps/pvfmm_vlist/*.cpp)
  ridgepoint_unit_tests(fmm_tests SOURCES ${fmm_sources} LIBRARIES fmm_variants)
  file(GLOB dg_sources CONFIGURE_DEPENDS miniapps/dg_octree/*.cpp)
  ridgepoint_unit_tests(dg_tests SOURCES ${dg_sources} LIBRARIES dg_variants)
  file(GLOB pic_sources CONFIGURE_DEPENDS miniapps/pic_deposit/*.cpp)
  ridgepoint_unit_tests(pic_tests SOURCES ${pic_sources} LIBRARIES pic_variants)
  file(GLOB xgc_sources CONFIGURE_DEPENDS miniapps/xgc_push/*.cpp)
  ridgepoint_unit_tests(xgc_tests SOURCES ${xgc_sources} LIBRARIES xgc_variants)
  file(GLOB idioms_sources CONFIGURE_DEPENDS miniapps/stencil_idioms/*.cpp)
  ridgepoint_unit_tests(idioms_tests SOURCES ${idioms_sources} LIBRARIES idioms_variants)
else()
  message(WARNING "GoogleTest was not found, so the unit tests are left out")
endif()

if(Python3_FOUND)
  add_library(planted_delay MODULE planted_delay.cpp)
  file(GLOB_RECURSE program_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
  foreach(file IN LISTS program_tests)
    add_test(NAME ${file} COMMAND ${Python3_EXECUTABLE} -B -m pytest tests/${file}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${file} PROPERTIES ENVIRONMENT "${test_environment}" LABELS program
      TIMEOUT 1800 SKIP_RETURN_CODE 77)
  endforeach()
endif()
