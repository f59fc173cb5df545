# Programs written against a release. They are never changed, and they must compile and run.
add_executable(lytikos-release-8a7c962 8a7c962/program.cpp)
target_link_libraries(lytikos-release-8a7c962 PRIVATE Lytikos::lytikos)
lytikos_compile_options(lytikos-release-8a7c962)
target_compile_options(lytikos-release-8a7c962 PRIVATE -O0)
if(TARGET Lytikos::trilinos)
  target_link_libraries(lytikos-release-8a7c962 PRIVATE Lytikos::trilinos)
  target_compile_definitions(lytikos-release-8a7c962 PRIVATE WITH_TRILINOS)
endif()
add_test(NAME release.8a7c962 COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2
                                      ${MPIEXEC_PREFLAGS} $<TARGET_FILE:lytikos-release-8a7c962>)
set_tests_properties(release.8a7c962 PROPERTIES ENVIRONMENT "${LYTIKOS_TEST_ENVIRONMENT};OMP_NUM_THREADS=1")
