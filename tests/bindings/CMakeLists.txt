if(TARGET Lytikos::c)
  target_sources(lytikos-tests PRIVATE c_calls.cpp)
  # The shared library may hold a Kokkos of its own. Its objects use that of the tests.
  target_sources(lytikos-tests PRIVATE $<TARGET_OBJECTS:lytikos_c>)
  target_include_directories(lytikos-tests PRIVATE ${PROJECT_SOURCE_DIR}/bindings/c/include)
  target_link_libraries(lytikos-tests PRIVATE lytikos-bindings)
  lytikos_add_suite(bindings.c "CBinding*" 4 1)
endif()

if(TARGET lytikos_python)
  set(variables PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/drivers
                OMP_NUM_THREADS=2 OMP_PROC_BIND=false OMP_WAIT_POLICY=passive)
  foreach(name dense distributed sparse waves physics interfaces process ranks)
    lytikos_add_script(python.${name} test_${name}.py ${variables})
  endforeach()
endif()
