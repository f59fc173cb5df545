target_sources(lytikos-tests PRIVATE allocation.cpp product_properties.cpp properties.cpp start.cpp
  unruly_mpi.cpp unruly_test.cpp)
target_link_libraries(lytikos-tests PRIVATE lytikos-startup)

lytikos_add_suite(faults "Faults*" 6 1)
