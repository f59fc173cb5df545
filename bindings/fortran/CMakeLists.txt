enable_language(Fortran)
find_package(MPI REQUIRED COMPONENTS Fortran)

add_library(lytikos_fortran SHARED dense.f90 layout.f90 lytikos.f90 outcome.f90 waves.f90)
add_library(Lytikos::fortran ALIAS lytikos_fortran)
set(modules ${PROJECT_BINARY_DIR}/fortran)
set_target_properties(lytikos_fortran PROPERTIES EXPORT_NAME fortran Fortran_MODULE_DIRECTORY ${modules}
  VERSION ${Lytikos_VERSION} SOVERSION ${Lytikos_VERSION_MAJOR}.${Lytikos_VERSION_MINOR})
target_include_directories(lytikos_fortran INTERFACE $<BUILD_INTERFACE:${modules}>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/lytikos/fortran>)
target_link_libraries(lytikos_fortran PRIVATE Lytikos::c MPI::MPI_Fortran
                                      INTERFACE $<TARGET_NAME_IF_EXISTS:MPI::MPI_Fortran>)
if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
  target_compile_options(lytikos_fortran PRIVATE -std=f2008 -Wall -Wextra
                         $<$<BOOL:${LYTIKOS_WARNINGS_AS_ERRORS}>:-Werror>)
endif()
if(LYTIKOS_INSTALL)
  install(DIRECTORY ${modules} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lytikos)
endif()
