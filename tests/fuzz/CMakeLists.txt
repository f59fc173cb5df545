# The program fuzz-NAME for each parser. The parsers need neither MPI nor Kokkos to run.
set(sources core/src/messages.cpp core/src/yaml.cpp drivers/hpl/input.cpp)
foreach(name arrays/boeing_parser arrays/entry_parser arrays/fortran_list
             arrays/matrix_market arrays/npy_header models/raw_model models/segy_file
             models/segy_layout text/line_reader text/numbers text/parameter_file text/table
             text/table_columns text/table_layout text/table_line text/text_file text/xml_list
             text/yaml_list traces/trace_headers)
  list(APPEND sources io/src/${name}.cpp)
endforeach()
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)

add_library(lytikos-parsers STATIC ${sources})
target_include_directories(lytikos-parsers PUBLIC $<TARGET_PROPERTY:lytikos_io,INTERFACE_INCLUDE_DIRECTORIES>)
target_include_directories(lytikos-parsers SYSTEM PRIVATE ${LYTIKOS_YAML_INCLUDE})
target_link_libraries(lytikos-parsers PUBLIC Lytikos::kokkos Lytikos::teuchos MPI::MPI_CXX
                      ${LYTIKOS_YAML_LIBRARY})
target_compile_features(lytikos-parsers PUBLIC cxx_std_17)
target_compile_options(lytikos-parsers PUBLIC -fsanitize=fuzzer-no-link,address,undefined
                       -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
target_link_options(lytikos-parsers INTERFACE -fsanitize=fuzzer,address,undefined)
lytikos_compile_options(lytikos-parsers)

add_custom_target(fuzzers)
foreach(name hpl market boeing npy list table segy gathers raw)
  add_executable(fuzz-${name} parsers.cpp)
  target_compile_definitions(fuzz-${name} PRIVATE LYTIKOS_PARSER=parse_${name})
  target_link_libraries(fuzz-${name} PRIVATE lytikos-parsers)
  lytikos_compile_options(fuzz-${name})
  add_dependencies(fuzzers fuzz-${name})
endforeach()
