# Writes build_info.cpp. Included at configure time, it fills in all but the commit and the hashes of
# the sources. Run as a script at every build, it adds those, and touches the file only if it changes.

if(CMAKE_SCRIPT_MODE_FILE)
  # The suite's run rules let a port change the kernels, but not the `reference` that checks them.
  file(GLOB_RECURSE sources RELATIVE ${source_dir} ${source_dir}/common/*.[ch]pp ${source_dir}/miniapps/*.[ch]pp)
  list(FILTER sources EXCLUDE REGEX "(^|/)\\.") # which editors and archivers leave
  foreach(source IN LISTS sources)
    file(SHA256 ${source_dir}/${source} hash)
    if(source MATCHES "/(kernels|simd)/" AND NOT source MATCHES "/reference\\.cpp$")
      string(APPEND kernels ${hash})
    else()
      string(APPEND rest ${hash})
    endif()
  endforeach()
  string(SHA256 kernels_hash "${kernels}")
  string(SHA256 rest_hash "${rest}")

  execute_process(COMMAND git --git-dir=.git describe --always --dirty --abbrev=12 --exclude=*
    WORKING_DIRECTORY ${source_dir} OUTPUT_VARIABLE commit ERROR_QUIET OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT commit)
    set(commit unknown)
  endif()
  configure_file(${output}.in ${output} @ONLY)
  return()
endif()

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(JOIN " " flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${ridgepoint_flags})
string(JOIN "+" kokkos_devices ${Kokkos_DEVICES})
string(JOIN "," libraries "kokkos=${Kokkos_VERSION} ${kokkos_devices}" yaml-cpp=${yaml-cpp_VERSION}
  muparser=${muparser_VERSION} hwloc=${hwloc_VERSION} fmt=${fmt_VERSION} cli11=${CLI11_VERSION}
  nlohmann-json=${nlohmann_json_VERSION})

set(ridgepoint_build_info ${PROJECT_BINARY_DIR}/build_info.cpp)
file(WRITE ${ridgepoint_build_info}.in "#include \"common/app/build_info.hpp\"
const ridgepoint::BuildInfo ridgepoint::build_info{\"${PROJECT_VERSION}\", \"@commit@\",
    \"@kernels_hash@\", \"@rest_hash@\",
    \"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\", \"${CMAKE_BUILD_TYPE}\",
    R\"flags(${flags})flags\", \"${libraries}\"};
")
add_custom_target(ridgepoint_commit
  COMMAND ${CMAKE_COMMAND} -Dsource_dir=${PROJECT_SOURCE_DIR} -Doutput=${ridgepoint_build_info}
          -P ${CMAKE_CURRENT_LIST_FILE}
  BYPRODUCTS ${ridgepoint_build_info} COMMENT "Noting the commit" VERBATIM)
add_library(ridgepoint_build_info STATIC ${ridgepoint_build_info})
target_link_libraries(ridgepoint_build_info PRIVATE ridgepoint_options)
add_dependencies(ridgepoint_build_info ridgepoint_commit)
