target_sources(lytikos PRIVATE
  src/allreduce/discovery.cpp
  src/allreduce/rounds.cpp
  src/allreduce/schedule.cpp
  src/allreduce/scheduled_sum.cpp
  src/allreduce/topology.cpp
  src/communicator.cpp
  src/cores.cpp
  src/gpu_awareness.cpp
  src/launcher.cpp
  src/machine.cpp
  src/machine_file.cpp
  src/memory_check.cpp
  src/pivot_search.cpp
  src/process_grid.cpp
  src/relay.cpp
  src/transport.cpp
)
