# Finds MPI, Kokkos, Kokkos Kernels and the packages of Trilinos, standalone or inside Trilinos, as
# targets named Lytikos::…. The build and the installed package both use it.

# Trilinos 13 describes a package by variables: its targets lack include paths, or have false ones.
function(lytikos_import name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PACKAGES;TARGETS")
  if(TARGET Lytikos::${name})
    return()
  endif()
  add_library(Lytikos::${name} INTERFACE IMPORTED GLOBAL)
  foreach(target IN LISTS arg_TARGETS)
    if(TARGET ${target})
      target_link_libraries(Lytikos::${name} INTERFACE ${target})
      return()
    endif()
  endforeach()
  foreach(package IN LISTS arg_PACKAGES)
    if(TARGET ${package}::all_libs)
      target_link_libraries(Lytikos::${name} INTERFACE ${package}::all_libs)
    else()
      target_link_libraries(Lytikos::${name} INTERFACE ${${package}_LIBRARIES} ${${package}_TPL_LIBRARIES})
      target_include_directories(Lytikos::${name} INTERFACE ${${package}_INCLUDE_DIRS})
    endif()
  endforeach()
endfunction()

# Sets `result` to the folder of CMake packages from which the enclosing project took its Kokkos.
function(lytikos_home_of_kokkos result)
  foreach(package Kokkos KokkosKernels Trilinos Tpetra)
    if(${package}_DIR)
      get_filename_component(home ${${package}_DIR}/.. REALPATH)
      set(${result} ${home} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  set(${result} "" PARENT_SCOPE)
endfunction()

# Defines Lytikos::kokkos and Lytikos::kernels, or says in lytikos_fault why it cannot. Any arguments
# are folders to look in first. A program can hold one Kokkos only, so it is the enclosing project's,
# or else the one of Kokkos Kernels.
macro(lytikos_find_kokkos)
  set(lytikos_fault "")
  if(NOT DEFINED MPI_CXX_SKIP_MPICXX)
    set(MPI_CXX_SKIP_MPICXX ON)
  endif()
  find_package(MPI QUIET COMPONENTS CXX)

  lytikos_home_of_kokkos(lytikos_home)
  set(lytikos_had_kokkos OFF)
  if(TARGET Kokkos::kokkos AND NOT TARGET Lytikos::kokkos)
    set(lytikos_had_kokkos ON)
  endif()
  if(NOT TARGET Kokkos::kokkoskernels AND NOT TARGET KokkosKernels::all_libs)
    find_package(KokkosKernels QUIET CONFIG NO_DEFAULT_PATH PATHS ${lytikos_home} ${ARGN})
    if(NOT KokkosKernels_FOUND)
      find_package(KokkosKernels QUIET)
    endif()
  endif()

  if(NOT MPI_CXX_FOUND)
    set(lytikos_fault "It needs MPI, and CMake found none for C++. On Debian, install libopenmpi-dev.")
  elseif(TARGET Kokkos::kokkoskernels OR TARGET KokkosKernels::all_libs)
    # Trilinos 14.0 has the first, and perhaps not the second.
    lytikos_import(kokkos TARGETS KokkosCore::all_libs Kokkos::kokkos)
  elseif(NOT KokkosKernels_FOUND)
    string(CONCAT lytikos_fault "It needs Kokkos Kernels: put its prefix, or that of Trilinos, in CMAKE_PREFIX_PATH. "
                                "On Debian, install libtrilinos-kokkos-dev and libtrilinos-kokkos-kernels-dev.")
  else()
    get_filename_component(lytikos_trilinos_home ${KokkosKernels_DIR}/.. REALPATH)
    if(lytikos_had_kokkos AND NOT lytikos_home STREQUAL lytikos_trilinos_home)
      string(CONCAT lytikos_fault "This project has a Kokkos, and the Kokkos Kernels in ${KokkosKernels_DIR} "
                                  "would bring a second. Set KokkosKernels_DIR to one built on the first.")
    else()
      find_package(KokkosCore QUIET NO_DEFAULT_PATH PATHS ${lytikos_trilinos_home})
      if(KokkosCore_FOUND)
        lytikos_import(kokkos PACKAGES KokkosCore)
      else()
        set(lytikos_fault "There is no Kokkos beside the Kokkos Kernels in ${KokkosKernels_DIR}.")
      endif()
    endif()
  endif()
  if(NOT lytikos_fault)
    lytikos_import(kernels TARGETS Kokkos::kokkoskernels PACKAGES KokkosKernels)
  endif()
endmacro()

# Sets `result` to the version and backends of that Kokkos, as "VERSION 40601;ENABLE_CUDA", or to
# nothing for one that is not installed.
function(lytikos_describe_kokkos result)
  find_file(lytikos_kokkos_config KokkosCore_config.h NO_CACHE NO_DEFAULT_PATH
            PATH_SUFFIXES include include/kokkos include/trilinos
            PATHS ${KokkosCore_INCLUDE_DIRS} ${Kokkos_DIR}/../../.. ${Kokkos_DIR}/../../../..
                  ${KokkosKernels_DIR}/../../.. ${KokkosKernels_DIR}/../../../..)
  set(lines "")
  if(lytikos_kokkos_config)
    file(STRINGS ${lytikos_kokkos_config} lines
         REGEX "^#define KOKKOS_(VERSION [0-9]+|ENABLE_(SERIAL|OPENMP|THREADS|CUDA|HIP|SYCL))$")
    list(TRANSFORM lines REPLACE "^#define KOKKOS_" "")
  endif()
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

# Sets `result` to whether a package of Trilinos 13 has the packages that it includes unasked.
# Debian installs Tpetra without Epetra.
function(lytikos_package_is_whole package result)
  set(${result} ON PARENT_SCOPE)
  set(config ${KokkosKernels_DIR}/../${package}/${package}Config.cmake)
  if(EXISTS ${config})
    file(STRINGS ${config} lines REGEX "^include.*/[.][.]/")
    list(TRANSFORM lines REPLACE "^.*/[.][.]/(.*[.]cmake).*$" "\\1")
    foreach(file IN LISTS lines)
      if(NOT EXISTS ${KokkosKernels_DIR}/../${file})
        message(STATUS "Lytikos: ${package} cannot be used without ${file}")
        set(${result} OFF PARENT_SCOPE)
      endif()
    endforeach()
  endif()
endfunction()

# Defines the target Lytikos::`name` if that Kokkos is part of a Trilinos that has the package.
macro(lytikos_find_in_trilinos name package)
  if(NOT TARGET ${package}::all_libs)
    lytikos_package_is_whole(${package} lytikos_whole)
    if(lytikos_whole AND KokkosKernels_DIR)
      find_package(${package} QUIET CONFIG NO_DEFAULT_PATH PATHS ${KokkosKernels_DIR}/..)
    endif()
  endif()
  if(TARGET ${package}::all_libs OR ${package}_FOUND)
    lytikos_import(${name} PACKAGES ${package})
  endif()
endmacro()
