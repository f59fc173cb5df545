# For those who start Kokkos: the programs, the ScaLAPACK adapter and the bindings.
add_library(lytikos-startup STATIC EXCLUDE_FROM_ALL guest.cpp start_kokkos.cpp)
target_link_libraries(lytikos-startup PUBLIC Lytikos::lytikos PRIVATE ${CMAKE_DL_LIBS})
lytikos_compile_options(lytikos-startup)
