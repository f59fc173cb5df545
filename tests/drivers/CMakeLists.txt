if(NOT LYTIKOS_BUILD_PROGRAM)
  return()
endif()

add_library(lytikos-planted-faults MODULE planted_faults.cpp)
target_link_libraries(lytikos-planted-faults PRIVATE MPI::MPI_CXX ${CMAKE_DL_LIBS})
lytikos_compile_options(lytikos-planted-faults)

# Each test_NAME.py is the CTest test program.NAME.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "^test_(.*)\\.py$" "program.\\1" name ${script})
  lytikos_add_script(${name} ${script} LYTIKOS_PROGRAM=$<TARGET_FILE:lytikos-program>
                     LYTIKOS_PLANTED_FAULTS=$<TARGET_FILE:lytikos-planted-faults>
                     LYTIKOS_PYTHON_PACKAGE=$<$<TARGET_EXISTS:lytikos_python>:${PROJECT_BINARY_DIR}/python>)
endforeach()
