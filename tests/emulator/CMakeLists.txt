# The CUDA emulator. It is a project of its own, since the host's compiler builds it. The script
# `run` builds it when needed.
cmake_minimum_required(VERSION 3.21)
project(LytikosEmulator LANGUAGES CXX)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(BLAS REQUIRED)
find_package(CUDAToolkit 13 REQUIRED)
find_package(MPI REQUIRED COMPONENTS CXX)
find_library(zstd zstd REQUIRED)
option(LYTIKOS_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

add_library(emulator SHARED
  memory.cpp
  mpi.cpp
  ptx/accesses.cpp
  ptx/arithmetic.cpp
  ptx/bits.cpp
  ptx/collectives.cpp
  ptx/conversions.cpp
  ptx/decoder.cpp
  ptx/fat_binary.cpp
  ptx/instruction_set.cpp
  ptx/launch.cpp
  ptx/lexer.cpp
  ptx/module.cpp
  ptx/symbols.cpp
  runtime/device_calls.cpp
  runtime/kernel_calls.cpp
  runtime/memory_calls.cpp
  runtime/registry.cpp
  runtime/stream.cpp
  runtime/stream_calls.cpp
  runtime/unknown_calls.cpp
  vendor_libraries.cpp
  ../vendor/cuda_double.cpp
)
set_target_properties(emulator PROPERTIES
  CXX_STANDARD 20 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
list(GET MPI_CXX_LIBRARIES -1 mpi_library)
target_compile_definitions(emulator PRIVATE
  ${MPI_CXX_COMPILE_DEFINITIONS} LYTIKOS_MPI_LIBRARY="${mpi_library}")
target_include_directories(emulator PRIVATE ../..)
target_include_directories(emulator SYSTEM PRIVATE
  ${PROJECT_BINARY_DIR} ${CUDAToolkit_INCLUDE_DIRS} ${MPI_CXX_INCLUDE_DIRS})
# Each instruction must round as it says, and wrap around as a GPU's does.
target_compile_options(emulator PRIVATE -O2 -march=native -fopenmp-simd -fno-math-errno
  -ffp-contract=off -frounding-math -fwrapv -Wall -Wextra $<$<BOOL:${LYTIKOS_WARNINGS_AS_ERRORS}>:-Werror>)
target_link_libraries(emulator PRIVATE BLAS::BLAS ${zstd} ${CMAKE_DL_LIBS})

# The one library stands for four. It takes each one's file name, symbol version and functions.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
file(CREATE_LINK libemulator.so ${PROJECT_BINARY_DIR}/lib/libcuda.so.1 SYMBOLIC)
set(functions "")
set(versions "")
foreach(library_and_prefix "cudart;_*cuda" "cublas;cublas" "cusolver;cusolver")
  list(POP_FRONT library_and_prefix library prefix)
  execute_process(COMMAND ${CMAKE_NM} --dynamic --defined-only ${CUDA_${library}_LIBRARY}
                  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "lib${library}[.]so[.][0-9]+" version "${symbols}")
  file(CREATE_LINK libemulator.so ${PROJECT_BINARY_DIR}/lib/${version} SYMBOLIC)
  string(REGEX MATCHALL " T ${prefix}[A-Za-z0-9_]+" names "${symbols}")
  list(TRANSFORM names REPLACE " T " "")
  string(APPEND versions "${version} { ${names}; };\n")
  list(JOIN names ")\nFUNCTION(" names)
  string(APPEND functions "FUNCTION(${names})\n")
endforeach()
file(CONFIGURE OUTPUT cuda_functions.inc CONTENT "${functions}")
file(CONFIGURE OUTPUT versions.map CONTENT "${versions}")
target_link_options(emulator PRIVATE
  LINKER:--version-script=${PROJECT_BINARY_DIR}/versions.map LINKER:-Bsymbolic-functions)
