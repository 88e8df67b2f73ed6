# What is installed beside the programs, and the package of it all. Nothing in it knows its prefix.

install(DIRECTORY inputs jobscripts docs examples DESTINATION ${ridgepoint_data} PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE CITATION.cff CONTRIBUTING.md DESTINATION ${ridgepoint_data})

# The launcher of the MPI that the programs are linked to, a word to a line, up to the number of
# ranks. The tool, the tests, the benchmarks and the job scripts all start programs with it.
set(launcher ${PROJECT_BINARY_DIR}/share/ridgepoint/launcher)
string(JOIN "\n" words ${ridgepoint_launcher})
file(WRITE ${launcher} "${words}\n")
install(FILES ${launcher} DESTINATION share/ridgepoint) # where the tool looks, whatever DATADIR is
# How the tool knows the miniapps of this build. It asks each one for the rest, with --describe.
string(JOIN "\n" names ${ridgepoint_miniapps})
file(WRITE ${PROJECT_BINARY_DIR}/share/ridgepoint/miniapp_names "${names}\n")
install(FILES ${PROJECT_BINARY_DIR}/share/ridgepoint/miniapp_names DESTINATION share/ridgepoint)
file(WRITE ${PROJECT_BINARY_DIR}/share/ridgepoint/gpu_build "${ridgepoint_gpu}\n")
install(FILES ${PROJECT_BINARY_DIR}/share/ridgepoint/gpu_build DESTINATION share/ridgepoint)

configure_file(jobscripts/slurm_mpi.sh share/ridgepoint/slurm_mpi.sh COPYONLY)
install(FILES jobscripts/slurm_mpi.sh DESTINATION share/ridgepoint)

configure_file(packaging/modulefile.in modulefile @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/modulefile
  DESTINATION ${CMAKE_INSTALL_DATADIR}/modulefiles/ridgepoint RENAME ${PROJECT_VERSION})

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME ridgepoint)
set(CPACK_PACKAGE_FILE_NAME ridgepoint-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
