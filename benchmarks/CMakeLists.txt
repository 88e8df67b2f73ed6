add_executable(region_cost EXCLUDE_FROM_ALL region_cost.cpp)
target_link_libraries(region_cost PRIVATE ridgepoint_app)
set_target_properties(region_cost PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Preloaded by the benchmark `busy`, which needs PAPI's software events on any processor.
add_library(unknown_processor MODULE EXCLUDE_FROM_ALL ../tests/common/unknown_processor.cpp)
