# The examples that the manual of release 538a107 shows must build and run as they are. One that
# equals today's is left out, since the other tests run that.
set(release ${CMAKE_CURRENT_SOURCE_DIR}/538a107)

# Its pages in Python and the shell.
if(LYTIKOS_BUILD_PROGRAM AND TARGET lytikos_python)
  lytikos_add_script(release.manual test_old_manual.py PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/drivers
                     LYTIKOS_PROGRAM=$<TARGET_FILE:lytikos-program>
                     LYTIKOS_PYTHON_PACKAGE=${PROJECT_BINARY_DIR}/python)
endif()

# Its programs are compiled once, by the build that has Belos and so can compile them all.
if(NOT TARGET Lytikos::belos OR NOT LYTIKOS_SLOW_TESTS)
  return()
endif()

# Each program checks its own answer. The other arguments are the libraries that it links.
function(add_old_program name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" ARGUMENTS)
  set(target lytikos-release-${name})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE ${arg_UNPARSED_ARGUMENTS})
  target_compile_options(${target} PRIVATE -O0)
  add_test(NAME release.${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2
                                        ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${target}> ${arg_ARGUMENTS})
  set_tests_properties(release.${name} PROPERTIES TIMEOUT 900 PROCESSORS 2 ENVIRONMENT
    "${LYTIKOS_TEST_ENVIRONMENT};OMP_NUM_THREADS=1")
endfunction()

function(add_old_example file library)
  set(today ${PROJECT_SOURCE_DIR}/examples/${file})
  if(EXISTS ${today})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${today})
    file(SHA256 ${today} now)
  endif()
  file(SHA256 ${release}/examples/${file} then)
  if(TARGET ${library} AND NOT "${now}" STREQUAL "${then}")
    string(REGEX REPLACE "[./].*" "" name ${file})
    add_old_program(${name} ${release}/examples/${file} ${library} ${ARGN})
  endif()
endfunction()

foreach(name boundary_elements gaussian_process helmholtz inversion regression waves)
  add_old_example(${name}.cpp Lytikos::lytikos)
endforeach()
add_old_example(from_files.cpp Lytikos::io
                ARGUMENTS ${release}/examples/springs.mtx ${release}/examples/loads.mtx x.mtx)
add_old_example(by_name.cpp Lytikos::belos ARGUMENTS ${release}/examples/by_name.xml)
add_old_example(tpetra_belos.cpp Lytikos::belos)
if(TARGET Lytikos::c)
  enable_language(C)
  find_package(MPI REQUIRED COMPONENTS C)
  add_old_example(c/solve.c Lytikos::c MPI::MPI_C m)
endif()
if(TARGET Lytikos::fortran)
  enable_language(Fortran)
  add_old_example(fortran/solve.f90 Lytikos::fortran)
  if(LYTIKOS_SCALAPACK)
    add_old_example(scalapack.f90 Lytikos::scalapack ${LYTIKOS_SCALAPACK})
  endif()
endif()

add_old_program(readme ${release}/manual/readme.cpp Lytikos::lytikos)
set_tests_properties(release.readme PROPERTIES PASS_REGULAR_EXPRESSION "log det A = 0, [^ ]+ = 1\n")
