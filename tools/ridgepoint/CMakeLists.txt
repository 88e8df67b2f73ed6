# build/bin/ridgepoint runs the package from the source tree.
if(Python3_FOUND)
  file(GENERATE OUTPUT ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/ridgepoint
    CONTENT "#!/bin/sh
PYTHONPATH=\"${CMAKE_CURRENT_SOURCE_DIR}\${PYTHONPATH:+:\$PYTHONPATH}\" exec \"${Python3_EXECUTABLE}\" -m ridgepoint \"$@\"
"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endif()
