# bin/ridgepoint runs the package from the source tree, or once installed from the copy in share/.
if(NOT Python3_FOUND)
  return()
endif()

set(package "${CMAKE_CURRENT_SOURCE_DIR}")
configure_file(launcher.sh.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/ridgepoint @ONLY)

set(package "$RIDGEPOINT_BIN/../${CMAKE_INSTALL_DATADIR}/ridgepoint/python")
configure_file(launcher.sh.in installed/ridgepoint @ONLY)
install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/installed/ridgepoint TYPE BIN)
install(DIRECTORY ridgepoint DESTINATION ${CMAKE_INSTALL_DATADIR}/ridgepoint/python
  PATTERN __pycache__ EXCLUDE PATTERN *.so EXCLUDE)
