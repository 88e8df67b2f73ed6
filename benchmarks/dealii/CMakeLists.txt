# A project of its own, so that Ridgepoint builds without deal.II.
cmake_minimum_required(VERSION 3.21)
project(DealiiPeer LANGUAGES C CXX)
find_package(deal.II 9.4 REQUIRED)
find_package(MPI REQUIRED COMPONENTS CXX)
set(PEER_BITS 256 CACHE STRING "The width of deal.II's vectors")

# A distribution's build has narrow vectors or none, which would be no fair peer. So a copy of its
# configuration with the wanted width goes first on the include path.
find_file(configuration deal.II/base/config.h HINTS ${DEAL_II_INCLUDE_DIRS} REQUIRED)
file(READ ${configuration} text)
string(REGEX REPLACE "(#define DEAL_II_VECTORIZATION_WIDTH_IN_BITS) [0-9]+" "\\1 ${PEER_BITS}" text "${text}")
file(WRITE ${PROJECT_BINARY_DIR}/config.h "${text}")
configure_file(${PROJECT_BINARY_DIR}/config.h include/deal.II/base/config.h COPYONLY)

add_executable(peer peer.cpp)
target_compile_features(peer PRIVATE cxx_std_17)
target_compile_options(peer PRIVATE -O3 -march=native -funroll-loops -fopenmp-simd -fno-math-errno)
# Only set-up goes through the factory, whose instances take long to compile.
target_compile_definitions(peer PRIVATE NDEBUG FE_EVAL_FACTORY_DEGREE_MAX=1)
target_include_directories(peer PRIVATE ${PROJECT_BINARY_DIR}/include)
target_include_directories(peer SYSTEM PRIVATE ${DEAL_II_INCLUDE_DIRS})
target_link_libraries(peer PRIVATE ${DEAL_II_LIBRARIES_RELEASE} MPI::MPI_CXX)
