# Reading Kokkos's headers takes longer than compiling any of these sources.
set(CMAKE_UNITY_BUILD ON)

find_package(nlohmann_json 3.9 REQUIRED)
find_package(CLI11 2 REQUIRED)

# What every subcommand, and every benchmark program, stands on.
add_library(lytikos-frame STATIC
  frame/command_line.cpp
  frame/crash_guard.cpp
  frame/machine_option.cpp
  frame/option.cpp
  frame/options.cpp
  frame/program.cpp
  frame/progress.cpp
  frame/report.cpp
  frame/trial_messages.cpp
  frame/interleaved_timing.cpp
)
target_link_libraries(lytikos-frame
  PUBLIC lytikos-startup Lytikos::io
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(lytikos-frame PUBLIC LYTIKOS_VERSION="${PROJECT_VERSION}")
lytikos_compile_options(lytikos-frame)

# The program finds the machine files by their place beside it, in this tree as when installed.
file(RELATIVE_PATH machines ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATAROOTDIR}/doc/lytikos/examples/machines)
set_property(SOURCE frame/machine_option.cpp PROPERTY COMPILE_DEFINITIONS LYTIKOS_MACHINES="${machines}")
if(PROJECT_IS_TOP_LEVEL)
  file(COPY ${PROJECT_SOURCE_DIR}/examples/machines/ DESTINATION ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${machines})
endif()

# Its plain loops are the yardstick for the BLAS, whatever the type of the build.
set_source_files_properties(blas_check.cpp PROPERTIES COMPILE_OPTIONS -O3)
add_executable(lytikos-program
  allreduce/contest.cpp
  allreduce/subcommand.cpp
  blas_check.cpp
  check/dense_checks.cpp
  check/krylov_checks.cpp
  check/subcommand.cpp
  dense/report.cpp
  dense/run.cpp
  dense/subcommands.cpp
  hpl/input.cpp
  hpl/listing.cpp
  hpl/subcommand.cpp
  info.cpp
  installation.cpp
  invert/inversion_files.cpp
  invert/observations.cpp
  invert/report.cpp
  invert/subcommand.cpp
  main.cpp
  plan/calibration.cpp
  plan/forecast.cpp
  plan/subcommand.cpp
  plan/two_grid.cpp
  sparse/solve.cpp
  sparse/subcommand.cpp
  tomography.cpp
  tune/dense_search.cpp
  tune/subcommand.cpp
)
set_target_properties(lytikos-program PROPERTIES OUTPUT_NAME lytikos EXPORT_NAME program)
add_executable(Lytikos::program ALIAS lytikos-program)
target_link_libraries(lytikos-program PRIVATE lytikos-frame ${CMAKE_DL_LIBS})
lytikos_compile_options(lytikos-program)
add_subdirectory(helmholtz)
