target_sources(lytikos-program PRIVATE
  experiment.cpp
  layout.cpp
  model.cpp
  placement.cpp
  results.cpp
  solve.cpp
  subcommand.cpp
)
