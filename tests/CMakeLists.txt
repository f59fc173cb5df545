# Reading Kokkos's headers takes longer than compiling any of these sources.
set(CMAKE_UNITY_BUILD ON)

option(LYTIKOS_SLOW_TESTS "Include the tests that take long to compile" ON)

find_package(GTest REQUIRED)
find_package(LAPACK REQUIRED)

add_executable(lytikos-tests harness/main.cpp harness/tools.cpp)
target_link_libraries(lytikos-tests PRIVATE Lytikos::lytikos GTest::gtest LAPACK::LAPACK)
lytikos_compile_options(lytikos-tests)
target_compile_definitions(lytikos-tests PRIVATE LYTIKOS_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/release/538a107")
# Tests compile far longer than they run.
target_compile_options(lytikos-tests PRIVATE -O1)

# Lets Open MPI run as root, and with more ranks than cores. SYCL times each stream in a thread.
set(LYTIKOS_TEST_ENVIRONMENT
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_mpi_yield_when_idle=1 SYCL_QUEUE_THREAD_POOL_SIZE=4)

# Runs the GoogleTest suites that `filter` names, in one launch.
function(lytikos_add_suite name filter ranks threads)
  add_test(NAME ${name}
    COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
            $<TARGET_FILE:lytikos-tests> --gtest_filter=${filter})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 PROCESSORS ${ranks} ENVIRONMENT
    "${LYTIKOS_TEST_ENVIRONMENT};OMP_NUM_THREADS=${threads};OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive")
endfunction()

# The first python3 on the path is often a private one, without the distribution's packages.
set(LYTIKOS_PYTHON "" CACHE FILEPATH "A Python 3 that has NumPy and SciPy, for the tests")
if(TARGET lytikos_python)
  get_directory_property(LYTIKOS_PYTHON DIRECTORY ${PROJECT_SOURCE_DIR}/bindings/python DEFINITION Python_EXECUTABLE)
endif()
cmake_path(CONVERT "$ENV{PATH}" TO_CMAKE_PATH_LIST folders)
foreach(folder IN LISTS folders ITEMS /usr/bin)
  if(NOT LYTIKOS_PYTHON AND EXISTS ${folder}/python3)
    execute_process(COMMAND ${folder}/python3 -c "import numpy, scipy" RESULT_VARIABLE failed ERROR_QUIET)
    if(NOT failed)
      set_property(CACHE LYTIKOS_PYTHON PROPERTY VALUE ${folder}/python3)
    endif()
  endif()
endforeach()
if(NOT LYTIKOS_PYTHON)
  message(FATAL_ERROR "The tests need a Python 3 with NumPy and SciPy. Name one in "
                      "LYTIKOS_PYTHON, or set LYTIKOS_BUILD_TESTS=OFF.")
endif()

# Runs a unittest script of this folder. Further arguments are variables for it, as NAME=value.
function(lytikos_add_script name script)
  set(launcher ${MPIEXEC_EXECUTABLE} ${MPIEXEC_PREFLAGS} ${MPIEXEC_NUMPROC_FLAG})
  list(JOIN launcher " " launcher)
  add_test(NAME ${name} COMMAND ${LYTIKOS_PYTHON} -B -m unittest -v ${script}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1800 PROCESSORS 2 ENVIRONMENT
    "${LYTIKOS_TEST_ENVIRONMENT};LYTIKOS_LAUNCHER=${launcher};${ARGN}")
endfunction()

foreach(layer comm dense vendor sparse io faults adapters bindings drivers front_ends release package cuda)
  add_subdirectory(${layer})
endforeach()
