# The solver as a shared library for C and C++, and as a module for Python.

include(CheckCXXSourceCompiles)
include(CMakePackageConfigHelpers)
set(CMAKE_REQUIRED_FLAGS -fPIC)
set(CMAKE_REQUIRED_LINK_OPTIONS -shared)
set(CMAKE_REQUIRED_LIBRARIES Kokkos::kokkos)
check_cxx_source_compiles("namespace Kokkos { void finalize(); } int main() { Kokkos::finalize(); }"
  RIDGEPOINT_KOKKOS_IS_RELOCATABLE)
if(NOT RIDGEPOINT_KOKKOS_IS_RELOCATABLE)
  message(NOTICE "This Kokkos cannot go into a shared library, so there will be no FMM library. "
    "Build it with -DCMAKE_POSITION_INDEPENDENT_CODE=ON.")
  return()
endif()

add_library(fmm_interfaces OBJECT checked_plan.cpp c_interface.cpp cpp_interface.cpp)
target_link_libraries(fmm_interfaces PUBLIC fmm_solver)
ridgepoint_unite(fmm_interfaces)
ridgepoint_precompile(fmm_interfaces)
target_compile_options(fmm_interfaces PRIVATE $<$<CONFIG:Release>:-O2>)

function(ridgepoint_link_solver target)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:fmm_variants>)
  target_link_libraries(${target} PRIVATE fmm_interfaces)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endfunction()

add_library(ridgepoint_fmm SHARED)
ridgepoint_link_solver(ridgepoint_fmm)
set_target_properties(ridgepoint_fmm PROPERTIES EXPORT_NAME fmm VERSION ${PROJECT_VERSION} SOVERSION 0)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Ridgepoint)
install(TARGETS ridgepoint_fmm EXPORT RidgepointTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT RidgepointTargets NAMESPACE Ridgepoint:: DESTINATION ${package})
write_basic_package_version_file(RidgepointConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES RidgepointConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/RidgepointConfigVersion.cmake
  DESTINATION ${package})
file(RELATIVE_PATH from_lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(ridgepoint-fmm.pc.in ridgepoint-fmm.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ridgepoint-fmm.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

find_package(Python3 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(Python3_FOUND)
  find_package(pybind11 2.10 CONFIG QUIET)
endif()
if(NOT pybind11_FOUND)
  message(NOTICE "pybind11 or Python's headers were not found, so there will be no ridgepoint.fmm.")
  return()
endif()
Python3_add_library(fmm_python MODULE WITH_SOABI python_module.cpp)
ridgepoint_link_solver(fmm_python)
target_link_libraries(fmm_python PRIVATE pybind11::headers)
target_compile_options(fmm_python PRIVATE -fvisibility=hidden -O1)
set_target_properties(fmm_python PROPERTIES OUTPUT_NAME _fmm)
install(TARGETS fmm_python DESTINATION ${ridgepoint_data}/python/ridgepoint)
