# A project of its own, which uses an installed Ridgepoint:
#
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-examples
cmake_minimum_required(VERSION 3.21)
project(RidgepointExamples LANGUAGES C CXX)

find_package(Ridgepoint REQUIRED)

add_executable(nbody nbody.c)
target_link_libraries(nbody PRIVATE Ridgepoint::fmm m)

add_executable(madelung madelung.cpp)
target_link_libraries(madelung PRIVATE Ridgepoint::fmm)
