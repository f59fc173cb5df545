target_sources(lytikos-program PRIVATE
  canvas.cpp
  experiment.cpp
  field_file.cpp
  model.cpp
  placement.cpp
  plot.cpp
  results.cpp
  solve.cpp
  subcommand.cpp
)

find_package(PNG 1.6)
if(PNG_FOUND)
  target_sources(lytikos-program PRIVATE png_file.cpp)
  target_link_libraries(lytikos-program PRIVATE PNG::PNG)
endif()

# CMake finds HDF5 through its C compiler wrapper.
enable_language(C)
set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 COMPONENTS C)
if(HDF5_FOUND AND HDF5_IS_PARALLEL)
  target_sources(lytikos-program PRIVATE hdf5_file.cpp)
  target_link_libraries(lytikos-program PRIVATE HDF5::HDF5)
endif()

target_compile_definitions(lytikos-program PRIVATE
  LYTIKOS_HAS_PNG=$<BOOL:${PNG_FOUND}>
  LYTIKOS_HAS_HDF5=$<AND:$<BOOL:${HDF5_FOUND}>,$<BOOL:${HDF5_IS_PARALLEL}>>)
