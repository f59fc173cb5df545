# Lytikos::io: the readers and writers of files, and pictures.
find_package(nlohmann_json 3.9 REQUIRED)
find_package(TeuchosParameterList REQUIRED HINTS ${KokkosKernels_DIR}/..)
lytikos_import(teuchos PACKAGES TeuchosParameterList)

add_library(lytikos_io
  src/arrays/array_writer.cpp
  src/arrays/dense_matrix.cpp
  src/arrays/market_matrix.cpp
  src/arrays/market_reader.cpp
  src/arrays/matrix_file.cpp
  src/arrays/matrix_market.cpp
  src/arrays/npy_header.cpp
  src/arrays/npy_reader.cpp
  src/fields/canvas.cpp
  src/fields/field_file.cpp
  src/fields/plot.cpp
  src/input_file.cpp
  src/output_file.cpp
  src/text/line_reader.cpp
  src/text/numbers.cpp
  src/text/parameter_file.cpp
  src/text/table.cpp
  src/text/table_columns.cpp
  src/text/table_line.cpp
  src/text/text_file.cpp
  src/text/topology_file.cpp
  src/text/trace.cpp
)
add_library(Lytikos::io ALIAS lytikos_io)
set_target_properties(lytikos_io PROPERTIES EXPORT_NAME io)
target_link_libraries(lytikos_io
  PUBLIC Lytikos::lytikos
  PRIVATE Lytikos::teuchos nlohmann_json::nlohmann_json)
lytikos_public_headers(lytikos_io io/include)
lytikos_compile_options(lytikos_io)

find_package(PNG 1.6)
if(PNG_FOUND)
  target_sources(lytikos_io PRIVATE src/fields/png_file.cpp)
  target_link_libraries(lytikos_io PRIVATE PNG::PNG)
endif()

# CMake finds HDF5 through its C compiler wrapper.
enable_language(C)
set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 COMPONENTS C)
if(HDF5_FOUND AND HDF5_IS_PARALLEL)
  target_sources(lytikos_io PRIVATE src/fields/hdf5_file.cpp)
  target_link_libraries(lytikos_io PRIVATE HDF5::HDF5)
endif()

target_compile_definitions(lytikos_io PRIVATE
  LYTIKOS_HAS_PNG=$<BOOL:${PNG_FOUND}>
  LYTIKOS_HAS_HDF5=$<AND:$<BOOL:${HDF5_FOUND}>,$<BOOL:${HDF5_IS_PARALLEL}>>)
