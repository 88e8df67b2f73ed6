# A project of its own, which test_fmm_library.py builds against the installed library.
cmake_minimum_required(VERSION 3.21)
project(Caller LANGUAGES C CXX)

find_package(Ridgepoint 0.1 REQUIRED)
find_package(Kokkos REQUIRED)
find_package(OpenMP REQUIRED)
add_executable(caller caller.cpp)
target_link_libraries(caller PRIVATE Ridgepoint::fmm Kokkos::kokkos OpenMP::OpenMP_CXX)

add_subdirectory(${EXAMPLES} examples)
