# ridgepoint_add_library(NAME [KERNELS file...] [CPU_KERNELS file...] [SOURCES file...]
#                        [COLD file...] [PUBLIC library...] [PRIVATE library...])
#
# A static library. Most of a small file's compile time goes to the headers and templates that its
# neighbours use too, so files are sorted into three kinds:
#
#   KERNELS   are compiled one by one, so that no other file changes their inlining or their code
#   SOURCES   have loops over points, particles or bytes, and are compiled as one unit at -O2
#   COLD      run once or seldom (decks, messages, records), and are one unit at -O1
#
# CPU_KERNELS are KERNELS that a GPU build leaves out.
# The files of a unit share their unnamed namespace, so their private names have to differ.
function(ridgepoint_add_library name)
  cmake_parse_arguments(ARG "" "" "KERNELS;CPU_KERNELS;SOURCES;COLD;PUBLIC;PRIVATE" ${ARGN})
  if(NOT ridgepoint_gpu)
    list(APPEND ARG_KERNELS ${ARG_CPU_KERNELS})
  endif()
  add_library(${name} STATIC ${ARG_KERNELS} ${ARG_SOURCES})
  target_link_libraries(${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  ridgepoint_unite(${name})
  ridgepoint_precompile(${name})
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O2>
    $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>) # which vectorises loops as -O3 does
  set_source_files_properties(${ARG_KERNELS} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
  if(ARG_COLD)
    add_library(${name}_cold OBJECT ${ARG_COLD})
    target_link_libraries(${name}_cold PRIVATE ${ARG_PUBLIC} ${ARG_PRIVATE})
    ridgepoint_unite(${name}_cold COLD)
    ridgepoint_precompile(${name}_cold COLD)
    target_sources(${name} PRIVATE $<TARGET_OBJECTS:${name}_cold>)
  endif()
endfunction()

# ridgepoint_unite(TARGET [COLD]): compiles the sources of a target as one unit.
function(ridgepoint_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${RIDGEPOINT_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  # GCC takes the files of a unit for headers, and would warn of the private types in them.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  if(COLD IN_LIST ARGN)
    # The linker may give this unit's copy of a template to the others, so its loops that fill or
    # copy memory still become calls of memset and memcpy.
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>
      $<$<CXX_COMPILER_ID:GNU>:-ftree-loop-distribute-patterns>)
  endif()
endfunction()

# Only with GCC, which lets units at -O2 and -O3 share one precompiled header.
if(RIDGEPOINT_UNITY AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT ridgepoint_gpu)
  file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
  add_library(ridgepoint_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
  target_link_libraries(ridgepoint_precompiled PUBLIC ridgepoint_options fmt::fmt Kokkos::kokkos)
  target_precompile_headers(ridgepoint_precompiled PRIVATE [["common/base/precompiled.hpp"]])
endif()

# ridgepoint_precompile(TARGET [COLD]): saves its sources the parsing of common/base/precompiled.hpp.
function(ridgepoint_precompile target)
  if(COLD IN_LIST ARGN AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    return() # These versions refuse the header at -O1.
  endif()
  if(TARGET ridgepoint_precompiled)
    target_link_libraries(${target} PRIVATE Kokkos::kokkos) # whose flags the header was made with
    target_precompile_headers(${target} REUSE_FROM ridgepoint_precompiled)
    target_compile_options(${target} PRIVATE -fpch-preprocess) # for ccache
  endif()
endfunction()
