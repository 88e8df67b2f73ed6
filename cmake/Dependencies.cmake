# Finds the libraries that the chosen parts need. It looks for all of them before it gives up, so
# that one message names everything that is missing.

set(ridgepoint_missing "")

# ridgepoint_require(CONDITION_VARIABLE WHAT [SWITCH...]): notes WHAT as missing unless the variable
# is true. The switches are the options with which the build does without it.
function(ridgepoint_require found what)
  if(NOT ${found})
    set(cure "every build needs it")
    if(ARGN)
      list(JOIN ARGN " " switches)
      set(cure "or do without it: ${switches}")
    endif()
    set(ridgepoint_missing "${ridgepoint_missing}  * ${what}; ${cure}\n" PARENT_SCOPE)
  endif()
endfunction()

# ridgepoint_find_library(NAME HEADER): for a library that ships no CMake package. It makes the
# target external::NAME, and sets NAME_FOUND and, if pkg-config knows it, NAME_VERSION.
find_package(PkgConfig QUIET)
function(ridgepoint_find_library name header)
  if(PkgConfig_FOUND)
    pkg_check_modules(PC_${name} QUIET ${name})
  endif()
  find_path(${name}_INCLUDE_DIR ${header} HINTS ${PC_${name}_INCLUDE_DIRS})
  find_library(${name}_LIBRARY ${name} HINTS ${PC_${name}_LIBRARY_DIRS})
  if(${name}_INCLUDE_DIR AND ${name}_LIBRARY)
    add_library(external::${name} UNKNOWN IMPORTED)
    set_target_properties(external::${name} PROPERTIES
      IMPORTED_LOCATION ${${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
    set(${name}_FOUND ON PARENT_SCOPE)
    set(${name}_VERSION "${PC_${name}_VERSION}" PARENT_SCOPE)
  endif()
endfunction()

# ridgepoint_switches_off(RESULT MINIAPP...): the switches that leave out those of these miniapps
# that are being built. It is empty if none of them is.
function(ridgepoint_switches_off result)
  set(switches "")
  foreach(miniapp IN LISTS ARGN)
    if(miniapp IN_LIST ridgepoint_miniapps)
      string(TOUPPER ${miniapp} name)
      list(APPEND switches -DRIDGEPOINT_${name}=OFF)
    endif()
  endforeach()
  set(${result} ${switches} PARENT_SCOPE)
endfunction()

set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's C++ bindings" FORCE)
find_package(Threads REQUIRED)
find_package(MPI COMPONENTS C CXX)
ridgepoint_require(MPI_FOUND "MPI 3 or later (put its mpicc on PATH)")

find_package(Kokkos QUIET)
if(Kokkos_VERSION VERSION_LESS 3.4)
  set(Kokkos_FOUND OFF)
endif()
ridgepoint_require(Kokkos_FOUND "Kokkos 3.4 or later (set Kokkos_ROOT, or let scripts/setup build it)")
set(ridgepoint_gpu OFF)
if(Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  set(ridgepoint_gpu ON)
  if(Kokkos_VERSION VERSION_LESS 4.3)
    message(FATAL_ERROR "This Kokkos is for a GPU, which needs version 4.3 or later. Set Kokkos_ROOT to a "
      "newer one, or to one for CPUs.")
  endif()
elseif(RIDGEPOINT_GPU)
  message(FATAL_ERROR "This Kokkos has no back end for a GPU. Set Kokkos_ROOT to one that has.")
endif()

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 1.10.2 COMPONENTS C)
if(NOT HDF5_IS_PARALLEL)
  set(HDF5_FOUND OFF)
endif()
ridgepoint_require(HDF5_FOUND "HDF5 1.10.2 or later, built with MPI (set HDF5_ROOT)")

find_package(fmt 9 QUIET)
ridgepoint_require(fmt_FOUND "fmt 9 or later")
find_package(nlohmann_json 3.9 QUIET)
ridgepoint_require(nlohmann_json_FOUND "nlohmann-json 3.9 or later")
find_package(CLI11 2 QUIET)
ridgepoint_require(CLI11_FOUND "CLI11 2 or later")
find_package(yaml-cpp QUIET)
ridgepoint_require(yaml-cpp_FOUND yaml-cpp)
if(yaml-cpp_FOUND AND NOT TARGET yaml-cpp::yaml-cpp) # its name since 0.8
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()
ridgepoint_find_library(muparser muParser.h)
ridgepoint_require(muparser_FOUND muParser)
find_path(Boost_INCLUDE_DIR boost/token_functions.hpp)
ridgepoint_require(Boost_INCLUDE_DIR "Boost's headers")
ridgepoint_find_library(hwloc hwloc.h)
ridgepoint_require(hwloc_FOUND hwloc)
# The C library has iconv, but where GNU's libiconv is installed too, its header hides that one.
ridgepoint_find_library(iconv iconv.h)

ridgepoint_switches_off(switches pvfmm_vlist)
if(switches)
  find_package(LAPACK QUIET)
  ridgepoint_require(LAPACK_FOUND "BLAS and LAPACK" ${switches})
endif()
ridgepoint_switches_off(switches pvfmm_vlist pic_deposit)
if(switches)
  ridgepoint_find_library(fftw3 fftw3.h)
  ridgepoint_require(fftw3_FOUND "FFTW 3" ${switches})
endif()
ridgepoint_switches_off(switches dg_octree)
if(switches)
  ridgepoint_find_library(p4est p8est.h)
  ridgepoint_find_library(sc sc.h)
  if(NOT sc_FOUND)
    set(p4est_FOUND OFF)
  endif()
  ridgepoint_require(p4est_FOUND "p4est 2.2 or later with its libsc, built with MPI" ${switches})
endif()

find_package(Python3 3.10 COMPONENTS Interpreter)
if(RIDGEPOINT_TESTS)
  find_package(GTest CONFIG QUIET)
  ridgepoint_require(GTest_FOUND "GoogleTest with GoogleMock" -DRIDGEPOINT_TESTS=OFF)
  ridgepoint_require(Python3_FOUND "Python 3.10 or later" -DRIDGEPOINT_TESTS=OFF)
endif()

# The optional ones. A notice is shown even when CMake is told to be quiet about its progress.
if(NOT Python3_FOUND)
  message(NOTICE "Python 3.10 or later was not found, so there will be no 'ridgepoint' tool.")
endif()
if(RIDGEPOINT_SEGYIO AND (iwave_asg IN_LIST ridgepoint_miniapps OR dg_octree IN_LIST ridgepoint_miniapps))
  ridgepoint_find_library(segyio segyio/segy.h)
  if(NOT segyio_FOUND)
    message(NOTICE "segyio was not found, so SEG-Y and SU files will be refused. "
      "-DRIDGEPOINT_SEGYIO=OFF stops the search.")
  endif()
endif()
if(RIDGEPOINT_PAPI)
  ridgepoint_find_library(papi papi.h)
  if(NOT papi_FOUND)
    message(NOTICE "PAPI was not found, so --events will count nothing. "
      "-DRIDGEPOINT_PAPI=OFF stops the search.")
  endif()
endif()

if(ridgepoint_missing)
  message(FATAL_ERROR "These libraries were not found:\n${ridgepoint_missing}"
    "Install them, or add the folders that hold them to CMAKE_PREFIX_PATH. "
    "docs/install.md has a recipe that needs neither apt nor root.")
endif()
