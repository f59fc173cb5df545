# Lytikos::trilinos, whose parts lie with the layers that they adapt.
add_library(lytikos_trilinos
  bindings/trilinos/solver_names.cpp
  comm/adapters/trilinos/teuchos.cpp
  dense/adapters/trilinos/dense_settings.cpp
  dense/adapters/trilinos/numbering.cpp
  sparse/adapters/trilinos/direct_settings.cpp
  sparse/adapters/trilinos/krylov_settings.cpp
)
add_library(Lytikos::trilinos ALIAS lytikos_trilinos)
set_target_properties(lytikos_trilinos PROPERTIES EXPORT_NAME trilinos)
target_link_libraries(lytikos_trilinos PUBLIC Lytikos::lytikos Lytikos::tpetra)
foreach(layer comm dense sparse)
  lytikos_public_headers(lytikos_trilinos ${layer}/adapters/include)
endforeach()
lytikos_public_headers(lytikos_trilinos bindings/trilinos/include)
lytikos_compile_options(lytikos_trilinos)

# A linker would drop an object that only registers solvers, so it is compiled into the program.
function(lytikos_registration name source)
  set(folder ${CMAKE_INSTALL_DATAROOTDIR}/lytikos)
  add_library(lytikos_${name} INTERFACE)
  add_library(Lytikos::${name} ALIAS lytikos_${name})
  set_target_properties(lytikos_${name} PROPERTIES EXPORT_NAME ${name})
  target_link_libraries(lytikos_${name} INTERFACE Lytikos::trilinos ${ARGN})
  target_sources(lytikos_${name} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/bindings/trilinos/${source}>
                                           $<INSTALL_INTERFACE:${folder}/${source}>)
  if(LYTIKOS_INSTALL)
    install(FILES bindings/trilinos/${source} DESTINATION ${folder})
  endif()
endfunction()

lytikos_registration(linear_solvers register_linear_solvers.cpp)
lytikos_find_in_trilinos(trilinos_belos Belos)
if(TARGET Lytikos::trilinos_belos)
  lytikos_registration(belos register_belos.cpp Lytikos::trilinos_belos)
endif()
