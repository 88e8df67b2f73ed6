# Unit tests (GoogleTest, label "unit") run on several rank counts. Whole programs are tested as a
# user would run them, from Python (label "program").

set(test_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
  OMPI_MCA_mpi_yield_when_idle=1 OMP_WAIT_POLICY=passive
  ASAN_OPTIONS=detect_leaks=0 # MPI libraries leak by design
  RIDGEPOINT_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} RIDGEPOINT_MPIEXEC=${MPIEXEC_EXECUTABLE})

if(NOT OPENMP IN_LIST Kokkos_DEVICES)
  list(APPEND test_environment RIDGEPOINT_SERIAL=1)
endif()

function(ridgepoint_python_test file)
  add_test(NAME ${file} COMMAND ${Python3_EXECUTABLE} -B -m pytest tests/${file}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${file} PROPERTIES ENVIRONMENT "${test_environment}" LABELS program
    TIMEOUT 1800 SKIP_RETURN_CODE 77)
endfunction()

if(RIDGEPOINT_TESTS STREQUAL xeon_phi) # which need not run the programs
  ridgepoint_python_test(xeon_phi/instructions.py)
  return()
endif()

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
  set(miniapps iwave_asg pvfmm_vlist dg_octree pic_deposit xgc_push stencil_idioms)
  set(libraries iwave fmm dg pic xgc idioms)
  foreach(miniapp library IN ZIP_LISTS miniapps libraries)
    if(TARGET ${miniapp})
      file(GLOB sources CONFIGURE_DEPENDS miniapps/${miniapp}/*.cpp)
      ridgepoint_unit_tests(${library}_tests SOURCES ${sources} LIBRARIES ${library}_variants)
    endif()
  endforeach()
else()
  message(WARNING "GoogleTest was not found, so the unit tests are left out")
endif()

if(ridgepoint_has_all_miniapps)
  add_executable(readers fuzz/readers.cpp)
  set_target_properties(readers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(readers PRIVATE iwave fmm dg pic xgc idioms)
  if(RIDGEPOINT_SANITIZERS MATCHES fuzzer)
    target_compile_definitions(readers PRIVATE RIDGEPOINT_FUZZ)
    target_link_options(readers PRIVATE -fsanitize=fuzzer)
  endif()
endif()

if(Python3_FOUND)
  add_library(planted_fault MODULE planted_fault.cpp)
  target_link_libraries(planted_fault PRIVATE MPI::MPI_CXX)
  file(GLOB_RECURSE program_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
  if(NOT ridgepoint_has_all_miniapps) # the others run several miniapps
    list(JOIN ridgepoint_miniapps | names)
    list(FILTER program_tests INCLUDE REGEX "^miniapps/(${names})/")
  endif()
  if(NOT RIDGEPOINT_EXERCISES)
    list(FILTER program_tests EXCLUDE REGEX "test_(exercises|grader)")
  endif()
  foreach(file IN LISTS program_tests)
    ridgepoint_python_test(${file})
  endforeach()
endif()
