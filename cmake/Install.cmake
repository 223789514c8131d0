# A relocatable installation: the program finds its parts, and the package its files, by relative paths.
include(CMakePackageConfigHelpers)
set(package_dir lib/cmake/isadiff)

set_target_properties(isadiff_plugin_header PROPERTIES EXPORT_NAME plugin)
install(TARGETS isadiff isadiff_plugin_header isadiff_exact_gemm EXPORT isadiff
  RUNTIME DESTINATION bin ARCHIVE DESTINATION lib)
# Workers and plugins, those of other architectures too. kernels/onednn installs its own link.
install(DIRECTORY ${PROJECT_BINARY_DIR}/${ISADIFF_PARTS_DIR}/ DESTINATION ${ISADIFF_PARTS_DIR}
  USE_SOURCE_PERMISSIONS PATTERN onednn EXCLUDE)
install(DIRECTORY kernels/include/ kernels/exact_gemm/include/ DESTINATION include)

install(EXPORT isadiff NAMESPACE isadiff:: FILE isadiffTargets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(isadiffConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/isadiffConfig.cmake ${PROJECT_BINARY_DIR}/isadiffConfigVersion.cmake
  DESTINATION ${package_dir})
