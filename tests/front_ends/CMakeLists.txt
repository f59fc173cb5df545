if(NOT LYTIKOS_BUILD_PROGRAM)
  return()
endif()
find_package(nlohmann_json 3.9 REQUIRED)

add_executable(lytikos-callers cpp_caller.cpp main.cpp)
target_link_libraries(lytikos-callers PRIVATE Lytikos::lytikos nlohmann_json::nlohmann_json)
lytikos_compile_options(lytikos-callers)
target_compile_options(lytikos-callers PRIVATE -O0)
set_target_properties(lytikos-callers PROPERTIES UNITY_BUILD ON)
set(languages C++)

if(TARGET Lytikos::c)
  # The shared library may hold a Kokkos of its own. Its objects use that of this program.
  target_sources(lytikos-callers PRIVATE c_caller.cpp $<TARGET_OBJECTS:lytikos_c>)
  target_include_directories(lytikos-callers PRIVATE ${PROJECT_SOURCE_DIR}/bindings/c/include)
  target_link_libraries(lytikos-callers PRIVATE lytikos-bindings)
  string(APPEND languages ",C")
endif()
if(TARGET Lytikos::linear_solvers)
  target_sources(lytikos-callers PRIVATE trilinos_caller.cpp)
  target_link_libraries(lytikos-callers PRIVATE Lytikos::linear_solvers)
  string(APPEND languages ",Trilinos")
endif()
if(TARGET lytikos_python)
  string(APPEND languages ",Python")
endif()

lytikos_add_script(front-ends test_front_ends.py OMP_NUM_THREADS=1 OMP_PROC_BIND=false
  PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/drivers
  LYTIKOS_PROGRAM=$<TARGET_FILE:lytikos-program> LYTIKOS_CALLERS=$<TARGET_FILE:lytikos-callers>
  LYTIKOS_LANGUAGES=${languages})
