# A project of its own, on the installed package:
#
#   cmake -S examples -B build/examples -DLytikos_ROOT=PREFIX
#   cmake --build build/examples && ctest --test-dir build/examples
cmake_minimum_required(VERSION 3.21)
project(LytikosExamples LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

if(NOT TARGET Lytikos::lytikos)
  find_package(Lytikos REQUIRED)
endif()

# Each example checks its own answer, so it serves as a test.
enable_testing()
function(add_example name ranks)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" ARGUMENTS)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${arg_UNPARSED_ARGUMENTS})
  if(PROJECT_IS_TOP_LEVEL)
    add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                                  ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${name}> ${arg_ARGUMENTS})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT OMPI_MCA_rmaps_base_oversubscribe=1)
  endif()
endfunction()

add_example(boundary_elements 2 Lytikos::lytikos)
add_example(gaussian_process 2 Lytikos::lytikos)
add_example(helmholtz 2 Lytikos::lytikos)
add_example(inversion 2 Lytikos::lytikos)
add_example(regression 2 Lytikos::lytikos)
add_example(waves 2 Lytikos::lytikos)

if(TARGET Lytikos::io)
  add_example(from_files 2 Lytikos::io ARGUMENTS ${PROJECT_SOURCE_DIR}/springs.mtx
                                                 ${PROJECT_SOURCE_DIR}/loads.mtx x.mtx)
endif()

if(TARGET Lytikos::belos)
  add_example(by_name 2 Lytikos::belos ARGUMENTS ${PROJECT_SOURCE_DIR}/by_name.xml)
  add_example(tpetra_belos 3 Lytikos::belos)
  lytikos_find_in_trilinos(trilinos_muelu MueLu) # which brings the other packages
  if(TARGET Lytikos::trilinos_muelu)
    add_example(trilinos_packages 3 Lytikos::belos Lytikos::trilinos_muelu)
  endif()
endif()
