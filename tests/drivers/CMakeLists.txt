if(NOT LYTIKOS_BUILD_PROGRAM)
  return()
endif()

# Each test_NAME.py is the CTest test program.NAME.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "^test_(.*)\\.py$" "program.\\1" name ${script})
  lytikos_add_script(${name} ${script} LYTIKOS_PROGRAM=$<TARGET_FILE:lytikos-program>)
endforeach()
