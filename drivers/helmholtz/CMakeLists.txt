target_sources(lytikos-program PRIVATE
  experiment.cpp
  layout.cpp
  material_files.cpp
  model.cpp
  results.cpp
  run.cpp
  seismograms.cpp
  solve.cpp
  subcommand.cpp
)
