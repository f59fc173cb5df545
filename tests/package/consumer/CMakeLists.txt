# A user's project, which has its Kokkos already, and takes Lytikos from URL or else as installed.
cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES CXX)

find_package(KokkosKernels REQUIRED)
if(URL)
  include(FetchContent)
  FetchContent_Declare(Lytikos GIT_REPOSITORY ${URL} GIT_TAG main)
  FetchContent_MakeAvailable(Lytikos)
else()
  find_package(Lytikos 0.1 REQUIRED)
endif()

add_executable(sample sample.cpp)
target_link_libraries(sample PRIVATE Lytikos::lytikos)

file(GLOB headers alone/*.cpp)
if(headers)
  add_library(headers OBJECT EXCLUDE_FROM_ALL ${headers})
  target_link_libraries(headers PRIVATE Lytikos::lytikos Lytikos::io $<TARGET_NAME_IF_EXISTS:Lytikos::trilinos>
                                        $<TARGET_NAME_IF_EXISTS:Lytikos::trilinos_belos>)
endif()
