cmake_minimum_required(VERSION 3.21)
project(LytikosFromFortran LANGUAGES Fortran)

find_package(Lytikos REQUIRED COMPONENTS fortran)
add_executable(solve solve.f90)
target_link_libraries(solve PRIVATE Lytikos::fortran)
