find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "The Python package needs Python 3.10 or later, with its headers. On Debian, "
                      "install python3-dev.")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_hint
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind QUIET CONFIG HINTS ${nanobind_hint})
if(NOT nanobind_FOUND OR nanobind_VERSION VERSION_LESS 3.1)
  message(FATAL_ERROR "The Python package needs nanobind 3.1 or later. Install it with pip for "
                      "${Python_EXECUTABLE}, or name its folder in nanobind_ROOT.")
endif()

nanobind_add_module(lytikos_python NOMINSIZE NB_SUPPRESS_WARNINGS src/arrays.cpp src/batch.cpp
  src/dense.cpp src/interpreter.cpp src/matrix.cpp src/module.cpp src/ranks.cpp src/sparse.cpp
  src/tomography.cpp src/wave_operator.cpp src/waves.cpp)
target_link_libraries(lytikos_python PRIVATE lytikos-bindings)
target_compile_definitions(lytikos_python PRIVATE LYTIKOS_VERSION="${PROJECT_VERSION}")
lytikos_compile_options(lytikos_python)

# With BUILD/python in PYTHONPATH, the package runs without being installed.
set(package ${PROJECT_BINARY_DIR}/python/lytikos)
set_target_properties(lytikos_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                                                INSTALL_RPATH_USE_LINK_PATH ON)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/lytikos lytikos/*.*)
foreach(source IN LISTS sources)
  configure_file(lytikos/${source} ${package}/${source} COPYONLY)
endforeach()

# pip asks for this component, and adds the sources itself.
install(TARGETS lytikos_python DESTINATION lytikos COMPONENT python EXCLUDE_FROM_ALL)
