target_sources(lytikos-tests PRIVATE
  conventions_test.cpp
  counts_test.cpp
  factor_test.cpp
  fault_test.cpp
  gemm3m_counter.cpp
  interrupt_test.cpp
  ldlt_test.cpp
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
if(TARGET Lytikos::io)
  target_sources(lytikos-tests PRIVATE factor_file_test.cpp)
  target_link_libraries(lytikos-tests PRIVATE Lytikos::io)
endif()
# It declares a routine that the bindings' sources declare in their own way.
set_source_files_properties(gemm3m_counter.cpp TARGET_DIRECTORY lytikos-tests
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(lytikos-tests PRIVATE ${CMAKE_DL_LIBS})

lytikos_add_suite(dense "Dense*" 6 1)
lytikos_add_suite(dense-threads "Dense*" 1 2)
