# Lytikos::trilinos, whose parts lie with the layers that they adapt.
add_library(lytikos_trilinos
  comm/adapters/trilinos/teuchos.cpp
  dense/adapters/trilinos/dense_settings.cpp
  dense/adapters/trilinos/numbering.cpp
  sparse/adapters/trilinos/krylov_settings.cpp
)
add_library(Lytikos::trilinos ALIAS lytikos_trilinos)
set_target_properties(lytikos_trilinos PROPERTIES EXPORT_NAME trilinos)
target_link_libraries(lytikos_trilinos PUBLIC Lytikos::lytikos Lytikos::tpetra)
foreach(layer comm dense sparse)
  lytikos_public_headers(lytikos_trilinos ${layer}/adapters/include)
endforeach()
lytikos_compile_options(lytikos_trilinos)
