# ridgepoint_add_miniapp(NAME LIBRARY library VARIANTS file... [CPU_VARIANTS file...]
#                        [EXTRA_VARIANTS file...])
#
# Makes the program NAME from main.cpp. Variants register themselves, so nothing refers to them: as
# members of a static library the linker would drop them. They become the object library
# LIBRARY_variants, which brings LIBRARY with it. Each is compiled by itself. A GPU build leaves out
# the CPU_VARIANTS.
function(ridgepoint_add_miniapp name)
  cmake_parse_arguments(ARG "" LIBRARY "VARIANTS;CPU_VARIANTS;EXTRA_VARIANTS" ${ARGN})
  if(NOT ridgepoint_gpu)
    list(APPEND ARG_VARIANTS ${ARG_CPU_VARIANTS})
  endif()
  add_library(${ARG_LIBRARY}_variants OBJECT ${ARG_VARIANTS})
  target_link_libraries(${ARG_LIBRARY}_variants PUBLIC ${ARG_LIBRARY})
  add_executable(${name} main.cpp ${ARG_EXTRA_VARIANTS})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARY}_variants)
  ridgepoint_precompile(${ARG_LIBRARY}_variants)
  ridgepoint_precompile(${name})
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON) # for --plugin
  install(TARGETS ${name})
endfunction()
