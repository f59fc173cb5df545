target_sources(lytikos-tests PRIVATE
  accuracy.cpp
  balance.cpp
  conventions.cpp
  device_costs.cpp
  direct.cpp
  front_launches.cpp
  inversion.cpp
  krylov.cpp
  matrix.cpp
  multifrontal.cpp
  multigrid.cpp
  operator.cpp
  physics.cpp
  shots.cpp
  survey.cpp
  two_grid.cpp
  compact.cpp
)
lytikos_add_suite(sparse.ranks "Sparse*" 6 1)
lytikos_add_suite(sparse.threads "Sparse*" 1 2)
lytikos_add_suite(sparse.physics "Physics*" 2 1)
if(CUDA IN_LIST device_backend)
  lytikos_add_suite(sparse.device-costs "DeviceCosts*" 1 1)
endif()
