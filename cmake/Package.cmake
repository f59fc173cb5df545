# What `cmake --install` and CPack make. The installed tree finds its own parts by relative paths.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Lytikos)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})

function(lytikos_install target export search_path)
  if(TARGET ${target})
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${search_path})
    set_property(TARGET ${target} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${target} EXPORT ${export} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endif()
endfunction()

lytikos_install(lytikos LytikosTargets $ORIGIN)
lytikos_install(lytikos_scalapack LytikosTargets $ORIGIN)
lytikos_install(lytikos-program LytikosTargets $ORIGIN/${to_libraries})
install(EXPORT LytikosTargets NAMESPACE Lytikos:: DESTINATION ${package_folder})
if(TARGET lytikos_trilinos)
  lytikos_install(lytikos_trilinos LytikosTrilinosTargets $ORIGIN)
  install(EXPORT LytikosTrilinosTargets NAMESPACE Lytikos:: DESTINATION ${package_folder})
endif()

configure_package_config_file(cmake/LytikosConfig.cmake.in LytikosConfig.cmake
                              INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(LytikosConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/LytikosConfig.cmake ${PROJECT_BINARY_DIR}/LytikosConfigVersion.cmake
              cmake/Dependencies.cmake
        DESTINATION ${package_folder})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/lytikos)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/lytikos)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_NAME lytikos)
  set(CPACK_PACKAGE_VENDOR "The Lytikos project")
  set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A C++17 library for CPUs and GPUs, and one program.")
  set(CPACK_DEBIAN_PACKAGE_SECTION math)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openmpi-bin, libopenmpi-dev")
  include(CPack)
endif()
