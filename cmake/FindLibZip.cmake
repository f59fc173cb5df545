# Finds libzip, whose own CMake package fails without its tools. CMAKE_DISABLE_FIND_PACKAGE_LibZip
# leaves it out.
find_path(LibZip_INCLUDE_DIR zip.h)
find_library(LibZip_LIBRARY zip)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibZip REQUIRED_VARS LibZip_LIBRARY LibZip_INCLUDE_DIR)
