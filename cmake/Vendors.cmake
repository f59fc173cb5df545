# Finds the vendors' libraries for the host and for the device of this Kokkos, and builds their
# bindings into the target lytikos. Any that is missing leaves its work to the portable kernels.
option(LYTIKOS_VENDOR_LIBRARIES "Use LAPACK, cuSOLVER, rocSOLVER or oneMKL where they are found" ON)

set(device_backend ${LYTIKOS_BACKEND} ${kokkos_description} ${Kokkos_DEVICES})
list(TRANSFORM device_backend REPLACE "^ENABLE_" "")

# Libraries go by their paths, so that the installed package need not find them again.
function(lytikos_add_binding name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "HEADERS;LIBRARIES;HINTS")
  set(libraries ${arg_UNPARSED_ARGUMENTS})
  foreach(names IN LISTS arg_LIBRARIES)
    string(REPLACE "|" ";" names ${names})
    list(GET names 0 library)
    find_library(LYTIKOS_LIBRARY_${library} NAMES ${names} HINTS ${arg_HINTS} PATH_SUFFIXES lib lib64)
    list(APPEND libraries ${LYTIKOS_LIBRARY_${library}})
  endforeach()
  set(folders "")
  foreach(header IN LISTS arg_HEADERS)
    get_filename_component(stem ${header} NAME_WE)
    find_path(LYTIKOS_INCLUDE_${stem} ${header} HINTS ${arg_HINTS} PATH_SUFFIXES include)
    list(APPEND folders ${LYTIKOS_INCLUDE_${stem}})
  endforeach()
  string(REGEX MATCH "[A-Za-z_0-9]*-NOTFOUND" missing "${libraries};${folders}")
  if(NOT missing STREQUAL "")
    message(STATUS "Lytikos: no ${name} (${missing}), so the portable kernels do its work")
    return()
  endif()
  message(STATUS "Lytikos: using ${name}")
  # Vendors' headers, and Fortran's names, stay apart from all other code.
  set_source_files_properties(dense/src/vendor/${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(lytikos PRIVATE dense/src/vendor/${source})
  target_compile_definitions(lytikos PRIVATE LYTIKOS_HAS_${name})
  target_include_directories(lytikos SYSTEM PRIVATE ${folders})
  target_link_libraries(lytikos PRIVATE ${libraries})
endfunction()

# nvcc would put a copy of the CUDA runtime into each binary. The shared one can be replaced when the
# program loads, as the tests' emulator does.
if(CUDA IN_LIST device_backend)
  find_package(CUDAToolkit QUIET)
  if(CUDA_cudart_LIBRARY)
    target_link_libraries(lytikos PUBLIC ${CUDA_cudart_LIBRARY})
  endif()
endif()

if(LYTIKOS_VENDOR_LIBRARIES)
  set(BLA_SIZEOF_INTEGER 4)
  find_package(LAPACK QUIET)
  if(LAPACK_FOUND)
    lytikos_add_binding(LAPACK host.cpp ${LAPACK_LIBRARIES})
  endif()

  if(CUDA IN_LIST device_backend)
    # NVIDIA's HPC SDK keeps the math libraries apart from the toolkit.
    get_filename_component(math_libraries "${CUDA_cusolver_LIBRARY}/../.." ABSOLUTE)
    lytikos_add_binding(CUSOLVER cuda.cpp HEADERS cusolverDn.h LIBRARIES cusolver cublas
                        HINTS ${math_libraries} ${CUDAToolkit_LIBRARY_ROOT})
  elseif(HIP IN_LIST device_backend)
    lytikos_add_binding(ROCSOLVER rocm.cpp HEADERS rocblas/rocblas.h rocsolver/rocsolver.h
                        LIBRARIES rocsolver rocblas HINTS $ENV{ROCM_PATH} /opt/rocm)
  elseif(SYCL IN_LIST device_backend)
    # With 32-bit integers, since the host's BLAS goes by the same names.
    lytikos_add_binding(ONEMKL onemkl.cpp HEADERS oneapi/mkl.hpp HINTS ${MKL_ROOT} $ENV{MKLROOT}
                        LIBRARIES "mkl_sycl_blas|libmkl_sycl_blas.so.5"
                                  "mkl_sycl_lapack|libmkl_sycl_lapack.so.5"
                                  "mkl_intel_lp64|libmkl_intel_lp64.so.2"
                                  "mkl_sequential|libmkl_sequential.so.2" "mkl_core|libmkl_core.so.2")
  endif()
endif()

# Cray's MPI takes device memory only with its GTL library in the program, which nothing calls.
if(DEFINED ENV{CRAY_MPICH_ROOTDIR} AND (CUDA IN_LIST device_backend OR HIP IN_LIST device_backend))
  set(gtl mpi_gtl_hsa)
  if(CUDA IN_LIST device_backend)
    set(gtl mpi_gtl_cuda)
  endif()
  find_library(LYTIKOS_CRAY_GTL ${gtl} HINTS $ENV{CRAY_MPICH_ROOTDIR}/gtl/lib)
  if(LYTIKOS_CRAY_GTL)
    get_filename_component(gtl_folder ${LYTIKOS_CRAY_GTL} DIRECTORY)
    target_link_libraries(lytikos PUBLIC
      "-Wl,-rpath,${gtl_folder},--push-state,--no-as-needed,${LYTIKOS_CRAY_GTL},--pop-state")
  endif()
endif()
