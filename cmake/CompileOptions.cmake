# ridgepoint_options: the flags that everything in the project is compiled with.

separate_arguments(ridgepoint_flags NATIVE_COMMAND "${RIDGEPOINT_ARCH_FLAGS}")
if(NOT ridgepoint_gpu)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} ${ridgepoint_flags} -dM -E -x c++ /dev/null
    OUTPUT_VARIABLE target_macros ERROR_QUIET)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND target_macros MATCHES "__AVX512ER__")
    # Where GCC 12 vectorises code outside loops, it may use vextractf64x2, which a Xeon Phi lacks.
    list(APPEND ridgepoint_flags -fno-tree-slp-vectorize)
  endif()
endif()
# Kernels say where they want a fused multiply-add. Left to the compiler, that would differ between
# a loop's body and its remainder, and results would depend on the decomposition.
list(APPEND ridgepoint_flags -ffp-contract=off -fno-math-errno)
# The FMM and common/ also go into a shared library. No program replaces our functions at run time,
# so they are still inlined.
list(APPEND ridgepoint_flags -fPIC -fno-semantic-interposition)
if(NOT OPENMP IN_LIST Kokkos_DEVICES)
  list(APPEND ridgepoint_flags -fopenmp-simd) # `#pragma omp simd` needs no threads
endif()
if(ridgepoint_gpu)
  list(APPEND ridgepoint_flags -DRIDGEPOINT_GPU)
endif()
if(RIDGEPOINT_SIMD_BYTES)
  list(APPEND ridgepoint_flags -DRIDGEPOINT_SIMD_BYTES=${RIDGEPOINT_SIMD_BYTES})
endif()
if(RIDGEPOINT_SANITIZERS)
  list(APPEND ridgepoint_flags -DRIDGEPOINT_SANITIZED
    -fsanitize=${RIDGEPOINT_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
endif()

add_library(ridgepoint_options INTERFACE)
target_include_directories(ridgepoint_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(ridgepoint_options INTERFACE ${ridgepoint_flags}
  -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -Wno-psabi
  $<$<BOOL:${RIDGEPOINT_WERROR}>:-Werror>)
# GCC spends a tenth of its time collecting its own garbage, unless it may first grow to 1 GiB.
target_compile_options(ridgepoint_options INTERFACE
  $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports overlaps inside std::string that do not exist (GCC bug 105329).
  target_compile_options(ridgepoint_options INTERFACE -Wno-restrict)
endif()
if(CUDA IN_LIST Kokkos_DEVICES AND NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # std::array and Box need the relaxed constexpr in kernels, and fmt 9 turns its own off under nvcc.
  set(ridgepoint_nvcc_flags --expt-relaxed-constexpr --fmad=false -DFMT_USE_CONSTEXPR=1)
  target_compile_options(Kokkos::kokkos INTERFACE ${ridgepoint_nvcc_flags})
  # GCC warns of nvcc's line markers, and of the hidden names that it gives to unnamed namespaces.
  target_compile_options(ridgepoint_options INTERFACE -Wno-pedantic -Wno-attributes)
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # The stable_sort of libstdc++ 12 calls what it has itself deprecated.
  target_compile_options(ridgepoint_options INTERFACE -Wno-deprecated-declarations)
  if(RIDGEPOINT_SANITIZERS)
    # A sanitizer's checks keep a loop scalar, and Clang warns of that under `#pragma omp simd`.
    target_compile_options(ridgepoint_options INTERFACE -Wno-pass-failed)
  endif()
endif()
if(RIDGEPOINT_SANITIZERS)
  target_link_options(ridgepoint_options INTERFACE -fsanitize=${RIDGEPOINT_SANITIZERS})
endif()

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT ridgepoint_gpu AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  # ccache cannot tell what -march=native means, and a home folder may serve several processors.
  string(SHA1 target_hash "${target_macros}")
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_NAMESPACE=${target_hash}
    CCACHE_SLOPPINESS=pch_defines,time_macros # which it needs for precompiled headers
    ${CCACHE_PROGRAM})
endif()
