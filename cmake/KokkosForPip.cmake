# Debian's Kokkos has no threads. Where pip would take that one, or find none, this file builds one
# with OpenMP from the distribution's source package, as the quick start does.

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
find_program(LYTIKOS_APT apt-get)
if(KokkosKernels_DIR OR NOT LYTIKOS_BACKEND MATCHES "^(OPENMP)?$" OR NOT MPI_CXX_FOUND OR NOT LYTIKOS_APT)
  return()
endif()

# No Kokkos Kernels has this version, so the search only lists what it finds.
find_package(KokkosKernels 999 EXACT QUIET CONFIG)
if(KokkosKernels_CONSIDERED_CONFIGS AND NOT KokkosKernels_CONSIDERED_CONFIGS MATCHES "^(/usr)?/lib")
  return()
endif()

set(deps ${PROJECT_SOURCE_DIR}/build/deps)
execute_process(COMMAND ${CMAKE_COMMAND} -E env CXX=${CMAKE_CXX_COMPILER}
                        ${PROJECT_SOURCE_DIR}/cmake/stack/build.sh openmp ${deps} RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "Lytikos could not build a Kokkos with threads. That needs the packages dpkg-dev and "
                      "libopenblas-openmp-dev, and apt's mirror. Put a Kokkos of your own in CMAKE_PREFIX_PATH, "
                      "or give pip -C cmake.define.LYTIKOS_BACKEND=SERIAL for Debian's, which uses one core.")
endif()
list(PREPEND CMAKE_PREFIX_PATH ${deps}/openmp)
