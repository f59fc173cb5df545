# Gives the library hwloc, yaml-cpp, METIS, AMD and KISS FFT. They go by their paths, so that the
# installed package need not find them again.

# Sets LYTIKOS_NAME_INCLUDE and LYTIKOS_NAME_LIBRARY. `library` is empty if the header is all.
# Further arguments are prefixes to try first.
function(lytikos_link_system_library name header library description debian_package)
  find_path(LYTIKOS_${name}_INCLUDE ${header} HINTS ${ARGN} PATH_SUFFIXES include suitesparse)
  if(library)
    find_library(LYTIKOS_${name}_LIBRARY ${library} HINTS ${ARGN} PATH_SUFFIXES lib lib64)
  endif()
  if(NOT LYTIKOS_${name}_INCLUDE OR (library AND NOT LYTIKOS_${name}_LIBRARY))
    message(FATAL_ERROR "Lytikos cannot be built. It needs ${description}: put its prefix in "
                        "CMAKE_PREFIX_PATH. On Debian, install ${debian_package}.")
  endif()
  target_include_directories(lytikos SYSTEM PRIVATE ${LYTIKOS_${name}_INCLUDE})
  target_link_libraries(lytikos PRIVATE ${LYTIKOS_${name}_LIBRARY})
endfunction()

# A process should load one hwloc, so one that lies beside MPI comes before the system's.
list(TRANSFORM MPI_CXX_INCLUDE_DIRS APPEND /.. OUTPUT_VARIABLE mpi_prefixes)
lytikos_link_system_library(HWLOC hwloc.h hwloc "hwloc 2.1 or later" libhwloc-dev ${mpi_prefixes})
lytikos_link_system_library(YAML yaml-cpp/yaml.h yaml-cpp "yaml-cpp 0.7 or later" libyaml-cpp-dev)
lytikos_link_system_library(METIS metis.h metis "METIS 5" libmetis-dev)
lytikos_link_system_library(AMD amd.h amd "AMD, of SuiteSparse" libsuitesparse-dev)
lytikos_link_system_library(FFT kissfft/kissfft.hh "" "KISS FFT" libkissfft-dev)
