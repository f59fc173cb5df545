add_library(lytikos_c SHARED call.cpp dense.cpp helmholtz.cpp)
add_library(Lytikos::c ALIAS lytikos_c)
set_target_properties(lytikos_c PROPERTIES EXPORT_NAME c)
target_link_libraries(lytikos_c PRIVATE lytikos-bindings)
# Its header needs mpi.h.
target_link_libraries(lytikos_c INTERFACE $<TARGET_NAME_IF_EXISTS:MPI::MPI_C>)
lytikos_public_headers(lytikos_c bindings/c/include)
lytikos_compile_options(lytikos_c)
