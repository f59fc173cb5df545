find_package(nlohmann_json 3.9 REQUIRED)

# What every subcommand, and every benchmark program, stands on.
add_library(lytikos-frame STATIC
  frame/crash_guard.cpp
  frame/machine_option.cpp
  frame/memory_check.cpp
  frame/options.cpp
  frame/program.cpp
  frame/progress.cpp
  frame/report.cpp
  frame/trial_messages.cpp
  frame/turns.cpp
)
target_link_libraries(lytikos-frame
  PUBLIC lytikos-startup Lytikos::io
  PRIVATE Lytikos::teuchos nlohmann_json::nlohmann_json)
target_compile_definitions(lytikos-frame PUBLIC LYTIKOS_VERSION="${PROJECT_VERSION}")
lytikos_compile_options(lytikos-frame)

add_executable(lytikos-program
  allreduce/contest.cpp
  allreduce/subcommand.cpp
  check/dense_checks.cpp
  check/krylov_checks.cpp
  check/subcommand.cpp
  dense/run.cpp
  dense/subcommands.cpp
  hpl/input.cpp
  hpl/listing.cpp
  hpl/subcommand.cpp
  info.cpp
  installation.cpp
  main.cpp
  plan/calibration.cpp
  plan/forecast.cpp
  plan/subcommand.cpp
  sparse/solve.cpp
  sparse/subcommand.cpp
  tune/dense_search.cpp
  tune/subcommand.cpp
)
set_target_properties(lytikos-program PROPERTIES OUTPUT_NAME lytikos EXPORT_NAME program)
add_executable(Lytikos::program ALIAS lytikos-program)
target_link_libraries(lytikos-program PRIVATE lytikos-frame)
lytikos_compile_options(lytikos-program)
add_subdirectory(helmholtz)
