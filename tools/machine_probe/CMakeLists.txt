add_executable(machine_probe main.cpp loops.cpp measure.cpp machine_file.cpp messages.cpp)
target_link_libraries(machine_probe PRIVATE ridgepoint_app ridgepoint_simd CLI11::CLI11)
install(TARGETS machine_probe)
