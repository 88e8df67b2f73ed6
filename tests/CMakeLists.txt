# Unit tests (GoogleTest, label "unit") run on several rank counts. Whole programs are tested as a
# user would run them, from Python (label "program"). Tests with the label "long" run only with
# `ctest -C long`.

set(test_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  ASAN_OPTIONS=detect_leaks=0 # MPI libraries leak by design
  RIDGEPOINT_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
if(NOT OPENMP IN_LIST Kokkos_DEVICES)
  list(APPEND test_environment RIDGEPOINT_SERIAL=1)
endif()
if(NOT TARGET external::segyio)
  list(APPEND test_environment RIDGEPOINT_NO_SEGYIO=1)
endif()

# ridgepoint_add_test(NAME LABEL COMMAND...)
function(ridgepoint_add_test name label)
  if(label STREQUAL long)
    set(only_when_asked CONFIGURATIONS long)
  endif()
  add_test(NAME ${name} COMMAND ${ARGN} ${only_when_asked} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" LABELS ${label}
    TIMEOUT 1800 SKIP_RETURN_CODE 77)
endfunction()

function(ridgepoint_python_test file)
  set(pytest ${Python3_EXECUTABLE} -m pytest tests/${file})
  ridgepoint_add_test(${file} program ${pytest} -m "not long")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(STRINGS ${file} marks REGEX "pytest\\.mark\\.long|[^a-z_]long_(case|unless)\\(")
  if(marks)
    ridgepoint_add_test(${file}.long long ${pytest} -m long)
  endif()
endfunction()

if(RIDGEPOINT_TESTS STREQUAL xeon_phi) # which need not run the programs
  list(JOIN ridgepoint_miniapps " " built)
  list(APPEND test_environment "RIDGEPOINT_MINIAPPS=${built}")
  ridgepoint_python_test(xeon_phi/instructions.py)
  return()
endif()

# Optimising the tests' own code would only lengthen the build.
function(ridgepoint_test_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${name} PRIVATE -O0)
  ridgepoint_unite(${name})
endfunction()

# ridgepoint_unit_tests(NAME FOLDER LIBRARY)
function(ridgepoint_unit_tests name folder library)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  ridgepoint_test_program(${name} ${sources} main.cpp)
  target_link_libraries(${name} PRIVATE ridgepoint_app ${library} GTest::gmock)
  set(run ${CMAKE_COMMAND} -E env PYTHONPATH=tools/ridgepoint
    ${Python3_EXECUTABLE} tests/run_unit_tests.py $<TARGET_FILE:${name}>)
  if(RIDGEPOINT_SANITIZERS)
    # Packs are not inlined there, which makes this one test take many minutes.
    list(APPEND test_environment GTEST_FILTER=-VList.EveryVariantMatchesDenseM2L)
  endif()
  set(rank_counts 1 2 3 4)
  set(thread_counts 4 2 1 1)
  foreach(ranks threads IN ZIP_LISTS rank_counts thread_counts)
    ridgepoint_add_test(${name}.${ranks}_ranks.${threads}_threads unit ${run} ${ranks} ${threads})
  endforeach()
endfunction()

ridgepoint_unit_tests(common_tests common ridgepoint_simd)
set(libraries iwave fmm dg pic xgc idioms)
foreach(miniapp library IN ZIP_LISTS ridgepoint_all_miniapps libraries)
  if(TARGET ${miniapp})
    ridgepoint_unit_tests(${library}_tests miniapps/${miniapp} ${library}_variants)
  endif()
endforeach()

if(TARGET iwave_asg) # The linker takes segy_none.cpp, and so never looks for the library's own.
  set(iwave ${PROJECT_SOURCE_DIR}/miniapps/iwave_asg)
  ridgepoint_test_program(iwave_without_segyio ${iwave}/main.cpp
    ${PROJECT_SOURCE_DIR}/common/seismic/segy_none.cpp)
  target_link_libraries(iwave_without_segyio PRIVATE iwave_variants)
endif()

if(ridgepoint_has_all_miniapps)
  ridgepoint_test_program(readers fuzz/readers.cpp)
  target_link_libraries(readers PRIVATE iwave fmm dg pic xgc idioms)
  # A plug-in finds Kokkos and the project in the running program, so it takes only the headers.
  add_library(broken_kernels MODULE broken_kernels.cpp)
  target_link_libraries(broken_kernels PRIVATE ridgepoint_options fmt::fmt)
  target_include_directories(broken_kernels SYSTEM PRIVATE $<TARGET_PROPERTY:iwave,INCLUDE_DIRECTORIES>)
  target_compile_options(broken_kernels PRIVATE $<TARGET_PROPERTY:iwave,COMPILE_OPTIONS> -O0)
  if(RIDGEPOINT_SANITIZERS MATCHES fuzzer)
    target_compile_definitions(readers PRIVATE RIDGEPOINT_FUZZ)
    target_link_options(readers PRIVATE -fsanitize=fuzzer)
  endif()
endif()

add_library(separate_memory MODULE separate_memory.cpp)
add_library(pretend_nvml MODULE pretend_nvml.cpp)
set_target_properties(pretend_nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/nvml)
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
if(TEST tools/test_profile.py) # what these measure depends on having the cores
  set_tests_properties(tools/test_profile.py tools/test_machine_probe.py PROPERTIES RUN_SERIAL ON)
endif()
