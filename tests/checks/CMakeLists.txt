add_library(configurable MODULE configurable_plugin.cpp)
target_link_libraries(configurable PRIVATE isadiff::plugin)
target_compile_options(configurable PRIVATE -O0 -fno-sanitize=all)
set_target_properties(configurable PROPERTIES PREFIX "")

isadiff_test(checks SOURCES tolerance_test.cpp unchecked_test.cpp
  USES test_support isadiff::plugin)
target_compile_definitions(checks_test PRIVATE
  PLUGIN_DIRECTORY="${CMAKE_CURRENT_BINARY_DIR}" ISADIFF_PROGRAM="$<TARGET_FILE:isadiff>")
add_dependencies(checks_test configurable)
