target_sources(lytikos-program PRIVATE
  experiment.cpp
  model.cpp
  placement.cpp
  results.cpp
  solve.cpp
  subcommand.cpp
)
