if(TARGET Lytikos::trilinos)
  target_sources(lytikos-tests PRIVATE tpetra_dense.cpp tpetra_sparse.cpp)
  target_link_libraries(lytikos-tests PRIVATE Lytikos::trilinos)
  if(LYTIKOS_SLOW_TESTS AND NOT TARGET Tpetra::all_libs) # Trilinos 13
    set_source_files_properties(tpetra_dense.cpp tpetra_sparse.cpp TARGET_DIRECTORY lytikos-tests
      PROPERTIES COMPILE_OPTIONS "-O0;-include${CMAKE_CURRENT_SOURCE_DIR}/complex_tpetra.hpp")
  endif()
  if(TARGET Lytikos::belos)
    add_library(lytikos-factory-tests OBJECT factories.cpp)
    target_link_libraries(lytikos-factory-tests PRIVATE Lytikos::belos Lytikos::linear_solvers GTest::gtest)
    lytikos_find_in_trilinos(trilinos_muelu MueLu) # which brings the other packages
    if(TARGET Lytikos::trilinos_muelu)
      target_sources(lytikos-factory-tests PRIVATE packages.cpp)
      target_link_libraries(lytikos-factory-tests PRIVATE Lytikos::trilinos_muelu)
      target_link_libraries(lytikos-tests PRIVATE Lytikos::trilinos_muelu)
    endif()
    lytikos_compile_options(lytikos-factory-tests)
    target_compile_options(lytikos-factory-tests PRIVATE -O0)
    set_target_properties(lytikos-factory-tests PROPERTIES UNITY_BUILD ON) # to read Belos once
    target_sources(lytikos-tests PRIVATE $<TARGET_OBJECTS:lytikos-factory-tests>)
    target_link_libraries(lytikos-tests PRIVATE Lytikos::trilinos_belos)
  endif()
  lytikos_add_suite(trilinos "Trilinos*" 4 1)
endif()

find_library(LYTIKOS_SCALAPACK NAMES scalapack-openmpi scalapack-mpich scalapack)
if(TARGET Lytikos::scalapack AND LYTIKOS_SCALAPACK)
  target_sources(lytikos-tests PRIVATE scalapack.cpp)
  target_link_libraries(lytikos-tests PRIVATE Lytikos::scalapack ${LYTIKOS_SCALAPACK} ${CMAKE_DL_LIBS})
  lytikos_add_suite(scalapack "Scalapack*" 6 1)
  set_property(TEST scalapack APPEND PROPERTY ENVIRONMENT LYTIKOS_SCALAPACK_SERVE=all)

  cmake_path(GET LYTIKOS_SCALAPACK PARENT_PATH libraries)
  cmake_path(GET LYTIKOS_SCALAPACK FILENAME name)
  string(REGEX MATCH "openmpi|mpich" family ${name})
  find_path(LYTIKOS_SCALAPACK_TESTS xdlu PATHS ${libraries}/scalapack/${family}-tests
            DOC "The folder of ScaLAPACK's own test programs")
  # A sanitized library cannot be preloaded into a program that is not.
  if(LYTIKOS_SCALAPACK_TESTS AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    lytikos_add_script(scalapack.preloaded test_preloaded.py OMP_NUM_THREADS=1
      LYTIKOS_SHIM=$<TARGET_FILE:lytikos_scalapack> LYTIKOS_SCALAPACK_TESTS=${LYTIKOS_SCALAPACK_TESTS})
  endif()
endif()
