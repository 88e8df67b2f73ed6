# What is installed beside the programs, and the package of it all. Nothing in it knows its prefix.

set(ridgepoint_data ${CMAKE_INSTALL_DATADIR}/ridgepoint)
install(DIRECTORY inputs jobscripts docs DESTINATION ${ridgepoint_data})
install(FILES README.md LICENSE CITATION.cff CONTRIBUTING.md DESTINATION ${ridgepoint_data})

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME ridgepoint)
set(CPACK_PACKAGE_FILE_NAME ridgepoint-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
