target_sources(lytikos PRIVATE
  src/buffer_pool.cpp
  src/compat/device.cpp
  src/compat/host_thread.cpp
  src/compat/instances.cpp
  src/control_group.cpp
  src/memory.cpp
  src/messages.cpp
  src/region.cpp
  src/timeline.cpp
  src/tuning.cpp
  src/yaml.cpp
)
