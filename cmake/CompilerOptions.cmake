include(CheckCXXCompilerFlag)

# Kokkos may redirect the compiler with a launcher of its own, which ccache would defeat.
get_property(kokkos_launcher GLOBAL PROPERTY RULE_LAUNCH_COMPILE)
find_program(LYTIKOS_CCACHE ccache)
if(PROJECT_IS_TOP_LEVEL AND LYTIKOS_CCACHE AND NOT kokkos_launcher AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  # With relative paths, a copy of the sources, such as pip's, finds the objects of another.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${LYTIKOS_CCACHE})
endif()

if(LYTIKOS_NATIVE)
  check_cxx_compiler_flag(-march=native LYTIKOS_HAS_MARCH_NATIVE)
endif()

# The options of every target of this project. None reaches the programs that link the library.
function(lytikos_compile_options target)
  target_include_directories(${target} PRIVATE ${Lytikos_SOURCE_DIR})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "STATIC_LIBRARY") # which users, and the ScaLAPACK adapter, link into shared ones
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  elseif(type STREQUAL "SHARED_LIBRARY")
    set_target_properties(${target} PROPERTIES
      VERSION ${Lytikos_VERSION} SOVERSION ${Lytikos_VERSION_MAJOR}.${Lytikos_VERSION_MINOR})
  endif()
  # Without errno and traps, loops that hold square roots and comparisons vectorize. No result
  # changes. GCC fuses multiplications and additions only if asked, once extensions are off.
  target_compile_options(${target} PRIVATE -Wall -Wextra -fno-math-errno -fno-trapping-math)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -ffp-contract=fast)
    if(CMAKE_UNITY_BUILD) # where GCC takes every source for a header
      target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
    endif()
  endif()
  if(LYTIKOS_BACKEND STREQUAL "CUDA" AND type STREQUAL "EXECUTABLE")
    # nvcc takes an assignment to a [[nodiscard]] type for a discarded result.
    target_compile_options(${target} PRIVATE "SHELL:-Xcudafe --diag_suppress=2810")
  endif()
  if(LYTIKOS_NATIVE AND LYTIKOS_HAS_MARCH_NATIVE)
    target_compile_options(${target} PRIVATE -march=native)
  endif()
  if(LYTIKOS_WARNINGS_AS_ERRORS)
    if(LYTIKOS_BACKEND STREQUAL "CUDA")
      # A host function called from device code is only a warning otherwise. An old nvcc_wrapper
      # would hand -Werror to the host compiler.
      target_compile_options(${target} PRIVATE "SHELL:-Xcudafe --promote_warnings")
    else()
      target_compile_options(${target} PRIVATE -Werror)
    endif()
  endif()
endfunction()

# A static Kokkos fits into a shared library only if it was compiled as position-independent code.
if(PROJECT_IS_TOP_LEVEL)
  include(CheckCXXSourceCompiles)
  include(CMakePushCheckState)
  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_FLAGS -fPIC)
  set(CMAKE_REQUIRED_LINK_OPTIONS -shared)
  set(CMAKE_REQUIRED_LIBRARIES Lytikos::kokkos)
  check_cxx_source_compiles("namespace Kokkos { void finalize(); } int main() { Kokkos::finalize(); }"
                            LYTIKOS_KOKKOS_FITS_SHARED_LIBRARY)
  cmake_pop_check_state()
endif()
