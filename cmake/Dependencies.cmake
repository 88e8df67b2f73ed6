set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's C++ bindings" FORCE)
find_package(MPI REQUIRED COMPONENTS C CXX)
find_package(Kokkos REQUIRED)
if(Kokkos_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "Kokkos 3.4 or later is needed; ${Kokkos_DIR} has ${Kokkos_VERSION}")
endif()

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 1.10.2 REQUIRED COMPONENTS C)
if(NOT HDF5_IS_PARALLEL)
  message(FATAL_ERROR "The HDF5 that was found has no MPI support; point HDF5_ROOT at one that has")
endif()

find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp) # its name since 0.8
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

# Makes the target external::NAME for a library that ships no CMake package, and sets NAME_VERSION
# if pkg-config knows it. Pass REQUIRED unless the library is optional.
find_package(PkgConfig QUIET)
function(ridgepoint_find_library name header)
  if(PkgConfig_FOUND)
    pkg_check_modules(PC_${name} QUIET ${name})
  endif()
  find_path(${name}_INCLUDE_DIR ${header} HINTS ${PC_${name}_INCLUDE_DIRS} ${ARGN})
  find_library(${name}_LIBRARY ${name} HINTS ${PC_${name}_LIBRARY_DIRS} ${ARGN})
  if(${name}_INCLUDE_DIR AND ${name}_LIBRARY)
    add_library(external::${name} UNKNOWN IMPORTED)
    set_target_properties(external::${name} PROPERTIES
      IMPORTED_LOCATION ${${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
    set(${name}_VERSION "${PC_${name}_VERSION}" PARENT_SCOPE)
  endif()
endfunction()

ridgepoint_find_library(muparser muParser.h REQUIRED)
ridgepoint_find_library(hwloc hwloc.h REQUIRED)
ridgepoint_find_library(segyio segyio/segy.h REQUIRED)
if(RIDGEPOINT_PAPI)
  ridgepoint_find_library(papi papi.h)
endif()
if(NOT TARGET external::papi)
  message(STATUS "Building without PAPI: --events will report its counters as missing")
endif()

find_package(Python3 3.10 COMPONENTS Interpreter)
