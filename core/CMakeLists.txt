target_sources(lytikos PRIVATE
  src/compat/device.cpp
  src/memory.cpp
  src/messages.cpp
  src/region.cpp
  src/timeline.cpp
)
