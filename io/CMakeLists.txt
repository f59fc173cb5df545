# Reading Kokkos's headers takes longer than compiling any of these sources.
set(CMAKE_UNITY_BUILD ON)

# Lytikos::io: the readers and writers of files, and pictures.
find_package(nlohmann_json 3.9 REQUIRED)
find_package(TeuchosParameterList REQUIRED HINTS ${KokkosKernels_DIR}/..)
lytikos_import(teuchos PACKAGES TeuchosParameterList)

add_library(lytikos_io
  src/arrays/array_writer.cpp
  src/arrays/boeing_parser.cpp
  src/arrays/dense_matrix.cpp
  src/arrays/entry_parser.cpp
  src/arrays/fortran_list.cpp
  src/arrays/market_matrix.cpp
  src/arrays/market_reader.cpp
  src/arrays/matrix_file.cpp
  src/arrays/matrix_market.cpp
  src/arrays/npy_elements.cpp
  src/arrays/npy_header.cpp
  src/arrays/npy_reader.cpp
  src/arrays/sparse_matrix.cpp
  src/disk_file.cpp
  src/factors/factor_file.cpp
  src/fields/plot.cpp
  src/fields/ticks.cpp
  src/input_file.cpp
  src/models/model_file.cpp
  src/models/raw_model.cpp
  src/models/segy_file.cpp
  src/models/segy_layout.cpp
  src/models/segy_model.cpp
  src/output_claim.cpp
  src/output_file.cpp
  src/shared_files.cpp
  src/survey/inversion_file.cpp
  src/survey/journal.cpp
  src/survey/npy_fields.cpp
  src/survey/observed_data.cpp
  src/survey/sinogram_file.cpp
  src/survey/survey_files.cpp
  src/survey/xdmf.cpp
  src/text/line_reader.cpp
  src/text/machine_file.cpp
  src/text/numbers.cpp
  src/text/parameter_file.cpp
  src/text/table.cpp
  src/text/table_columns.cpp
  src/text/table_layout.cpp
  src/text/table_line.cpp
  src/text/text_file.cpp
  src/text/topology_file.cpp
  src/text/trace.cpp
  src/text/xml_list.cpp
  src/text/yaml_list.cpp
  src/traces/gather_writer.cpp
  src/traces/read_gathers.cpp
  src/traces/trace_headers.cpp
  src/traces/wavelet_file.cpp
)
add_library(Lytikos::io ALIAS lytikos_io)
set_target_properties(lytikos_io PROPERTIES EXPORT_NAME io)
target_link_libraries(lytikos_io
  PUBLIC Lytikos::lytikos
  PRIVATE Lytikos::teuchos $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
lytikos_public_headers(lytikos_io io/include)
lytikos_compile_options(lytikos_io)

# These libraries go by their paths, so that the installed package need not find them again.
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
find_package(Cairo MODULE)
if(Cairo_FOUND)
  target_sources(lytikos_io PRIVATE
    src/fields/axes.cpp
    src/fields/colour_scale.cpp
    src/fields/drawing.cpp
    src/fields/figure.cpp
    src/fields/markers.cpp
    src/fields/misfit_curve.cpp
    src/fields/slice_image.cpp
  )
  target_include_directories(lytikos_io SYSTEM PRIVATE ${Cairo_INCLUDE_DIR})
  target_link_libraries(lytikos_io PRIVATE ${Cairo_LIBRARY})
endif()

find_package(LibZip MODULE)
if(LibZip_FOUND)
  target_sources(lytikos_io PRIVATE src/arrays/npz_archive.cpp src/arrays/scipy_parser.cpp)
  target_include_directories(lytikos_io SYSTEM PRIVATE ${LibZip_INCLUDE_DIR})
  target_link_libraries(lytikos_io PRIVATE ${LibZip_LIBRARY})
endif()

# CMake finds HDF5 through its C compiler wrapper. One rank writes, so a serial HDF5 will do.
enable_language(C)
if(NOT DEFINED HDF5_PREFER_PARALLEL) # as Trilinos does; it must then be built on the same MPI
  set(HDF5_PREFER_PARALLEL ON)
endif()
set(HDF5_NO_FIND_PACKAGE_CONFIG_FILE ON)
if(NOT TARGET hdf5::hdf5) # It is not used, and CMake fails to make it where the library is hdf5_openmpi.
  add_library(hdf5::hdf5 INTERFACE IMPORTED)
endif()
find_package(HDF5 COMPONENTS C)
if(HDF5_FOUND)
  target_sources(lytikos_io PRIVATE src/factors/hdf5_factors.cpp src/survey/hdf5_fields.cpp
                 src/survey/hdf5_repair.cpp)
  target_include_directories(lytikos_io SYSTEM PRIVATE ${HDF5_INCLUDE_DIRS})
  target_link_libraries(lytikos_io PRIVATE ${HDF5_LIBRARIES})
endif()

target_compile_definitions(lytikos_io PRIVATE
  LYTIKOS_HAS_CAIRO=$<BOOL:${Cairo_FOUND}> LYTIKOS_HAS_HDF5=$<BOOL:${HDF5_FOUND}>
  LYTIKOS_HAS_LIBZIP=$<BOOL:${LibZip_FOUND}>)
