cmake_minimum_required(VERSION 3.21)
project(LytikosFromC LANGUAGES C)

find_package(Lytikos REQUIRED COMPONENTS c)
add_executable(solve solve.c)
target_link_libraries(solve PRIVATE Lytikos::c m)
