option(LYTIKOS_BUILD_SCALAPACK "Build liblytikos_scalapack.so" ${LYTIKOS_KOKKOS_FITS_SHARED_LIBRARY})
if(NOT LYTIKOS_BUILD_SCALAPACK)
  return()
endif()

add_library(lytikos_scalapack SHARED call.cpp context.cpp dispatch.cpp entry_points.cpp level3.cpp
  level3_entry_points.cpp one_mpi.cpp reblocked.cpp routines.cpp)
add_library(Lytikos::scalapack ALIAS lytikos_scalapack)
set_target_properties(lytikos_scalapack PROPERTIES EXPORT_NAME scalapack)
target_link_libraries(lytikos_scalapack PRIVATE lytikos-startup ${CMAKE_DL_LIBS})
# BLACS is that of the program's own ScaLAPACK. A preloaded library also meets programs with none.
target_link_options(lytikos_scalapack PRIVATE -Wl,-z,lazy)
# What it took from static libraries must not mix with the program's own copy.
target_link_options(lytikos_scalapack PRIVATE -Wl,--exclude-libs,ALL)
lytikos_compile_options(lytikos_scalapack)
# Its interface is ScaLAPACK's, which needs no version. nvcc_wrapper would move a library whose name
# has one, and a program would then silently get ScaLAPACK's routines.
set_property(TARGET lytikos_scalapack PROPERTY VERSION)
set_property(TARGET lytikos_scalapack PROPERTY SOVERSION)
