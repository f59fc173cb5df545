# Links hwloc and yaml-cpp to the library. They go by their paths, so that the installed package
# need not find them again.

# A process should load one hwloc, so one that lies beside MPI comes before the system's.
list(TRANSFORM MPI_CXX_INCLUDE_DIRS APPEND /.. OUTPUT_VARIABLE mpi_prefixes)
find_path(LYTIKOS_HWLOC_INCLUDE hwloc.h HINTS ${mpi_prefixes} PATH_SUFFIXES include)
find_library(LYTIKOS_HWLOC_LIBRARY hwloc HINTS ${mpi_prefixes} PATH_SUFFIXES lib lib64)
if(NOT LYTIKOS_HWLOC_INCLUDE OR NOT LYTIKOS_HWLOC_LIBRARY)
  message(FATAL_ERROR "Lytikos cannot be built. It needs hwloc 2.1 or later: put its prefix in "
                      "CMAKE_PREFIX_PATH. On Debian, install libhwloc-dev.")
endif()

find_path(LYTIKOS_YAML_INCLUDE yaml-cpp/yaml.h)
find_library(LYTIKOS_YAML_LIBRARY yaml-cpp)
if(NOT LYTIKOS_YAML_INCLUDE OR NOT LYTIKOS_YAML_LIBRARY)
  message(FATAL_ERROR "Lytikos cannot be built. It needs yaml-cpp 0.7 or later: put its prefix in "
                      "CMAKE_PREFIX_PATH. On Debian, install libyaml-cpp-dev.")
endif()

target_include_directories(lytikos SYSTEM PRIVATE ${LYTIKOS_HWLOC_INCLUDE} ${LYTIKOS_YAML_INCLUDE})
target_link_libraries(lytikos PRIVATE ${LYTIKOS_HWLOC_LIBRARY} ${LYTIKOS_YAML_LIBRARY})
