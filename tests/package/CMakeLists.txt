lytikos_add_script(package.gpu-arch test_gpu_arch.py)

if(NOT LYTIKOS_INSTALL OR NOT LYTIKOS_BUILD_PROGRAM)
  return()
endif()

# What a user's project has in common with this one.
set(settings ${CMAKE_CURRENT_BINARY_DIR}/settings.cmake)
file(WRITE ${settings} "set(CMAKE_CXX_EXTENSIONS OFF CACHE BOOL \"\")\n")
foreach(name CMAKE_CXX_COMPILER CMAKE_CXX_FLAGS CMAKE_CXX_STANDARD CMAKE_EXE_LINKER_FLAGS
             CMAKE_PREFIX_PATH MPIEXEC_EXECUTABLE MPIEXEC_PREFLAGS)
  if(${name})
    file(APPEND ${settings} "set(${name} [=[${${name}}]=] CACHE STRING \"\")\n")
  endif()
endforeach()

set(variables LYTIKOS_CMAKE=${CMAKE_COMMAND} LYTIKOS_BUILD=${PROJECT_BINARY_DIR}
    LYTIKOS_SETTINGS=${settings} LYTIKOS_HAS_BELOS=$<TARGET_EXISTS:Lytikos::belos>
    LYTIKOS_HAS_MUELU=$<TARGET_EXISTS:Lytikos::trilinos_muelu>
    LYTIKOS_BACKEND=${LYTIKOS_BACKEND} CMAKE_GENERATOR=${CMAKE_GENERATOR} OMP_NUM_THREADS=1 OMP_PROC_BIND=false)
lytikos_add_script(package.installed test_package.Installed ${variables})
find_program(LYTIKOS_MPIF90 mpif90)
if(TARGET Lytikos::scalapack AND LYTIKOS_MPIF90 AND LYTIKOS_SCALAPACK MATCHES "scalapack-openmpi"
   AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  lytikos_add_script(package.scalapack test_package.UnderScalapack ${variables})
endif()
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  if(TARGET Lytikos::c)
    lytikos_add_script(package.c test_bindings.C ${variables})
  endif()
  if(TARGET Lytikos::fortran)
    lytikos_add_script(package.fortran test_bindings.Fortran ${variables})
  endif()
endif()
if(LYTIKOS_SLOW_TESTS AND TARGET lytikos_python)
  lytikos_add_script(package.pip test_bindings.Pip ${variables} CXX=${CMAKE_CXX_COMPILER})
endif()
if(LYTIKOS_SLOW_TESTS)
  lytikos_add_script(package.headers test_package.Headers ${variables})
  lytikos_add_script(package.fetched test_package.Fetched ${variables})
endif()
