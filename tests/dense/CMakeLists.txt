target_sources(lytikos-tests PRIVATE
  conventions_test.cpp
  counts_test.cpp
  factor_test.cpp
  fault_test.cpp
  matrix_test.cpp
  mixed_test.cpp
  panel_test.cpp
  pipeline_test.cpp
  products_test.cpp
  redistribution_test.cpp
  reference.cpp
  refined_test.cpp
  solve_test.cpp
)

lytikos_add_suite(dense "Dense*" 6 1)
lytikos_add_suite(dense-threads "Dense*" 1 2)
