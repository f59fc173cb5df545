target_sources(lytikos-tests PRIVATE allocation.cpp properties.cpp unruly_mpi.cpp unruly_test.cpp)

lytikos_add_suite(faults "Faults*" 6 1)
